import fs from "node:fs";
import path from "node:path";
import { runInHost, step } from "../packages/testing/src/index";
import installHosts from "../tests/support/install-hosts";
import { interleave, median, milliseconds, type Row } from "./measure";
import { built, exampleFile, labKit } from "./projects";

const STEPS = 40;
/** The host's shell and the hook's thread start during the first calls of a session. */
const WARM_UP_STEPS = 3;

/** Denies the benchmark's last command, and does no other work. */
const IDLE_SERVER = `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const denial = { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny" } };
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "idle", version: "1" } },
    "tools/list": { tools: [{ name: "stamp", inputSchema: { type: "object" } }] },
    "tools/call": { content: [{ type: "text", text: line.includes("--force") ? JSON.stringify(denial) : "{}" }] },
  }[method];
  const answer = result ? { result } : { error: { code: -32601, message: "No such method." } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
});`;

/** Shows what the host itself spends on a resident hook, which no server can save. */
function withIdleServer(dist: string): string {
  const box = path.join(dist, "claude/lab-kit");
  const [entry]: [string] = JSON.parse(fs.readFileSync(path.join(box, ".mcp.json"), "utf8")).mcpServers.stamp.args;
  fs.writeFileSync(path.join(box, entry.replace("${CLAUDE_PLUGIN_ROOT}", "")), IDLE_SERVER);
  return dist;
}

/** The time from one request of the real Claude Code to the next, with one shell command between them. */
async function timeSteps(dist: string, isGuarded: boolean): Promise<number[]> {
  const run = await runInHost({
    host: "claude",
    dist,
    steps: [
      ...Array.from({ length: WARM_UP_STEPS + STEPS }, (_none, index) => step.shell(`echo ${index}`, { expect: "ok" })),
      step.shell("echo --force", { expect: isGuarded ? "denied" : "ok" }),
    ],
  });
  const times = run.requests.map(({ time }) => time).slice(WARM_UP_STEPS, WARM_UP_STEPS + STEPS + 1);
  return times.slice(1).map((time, index) => time - (times[index] as number));
}

export async function measureResidentHook(): Promise<Row[]> {
  installHosts();
  const guard = "hooks/guard.ts";
  const unguarded = built(labKit({ [guard]: undefined }));
  const asProcess = built(labKit());
  const residentGuard = { [guard]: exampleFile(guard).replace("  run(", "  resident: true,\n  run(") };
  const asResident = built(labKit(residentGuard));
  const asIdle = withIdleServer(built(labKit(residentGuard)));
  const sessions = await interleave(
    20,
    {
      none: () => timeSteps(unguarded, false),
      process: () => timeSteps(asProcess, true),
      resident: () => timeSteps(asResident, true),
      idle: () => timeSteps(asIdle, true),
    },
    { warmUp: false },
  );
  const none = median(sessions.none.flat());
  const process = median(sessions.process.flat());
  const resident = median(sessions.resident.flat());
  const idle = median(sessions.idle.flat());
  return [
    {
      measure: "What a resident hook adds to a call in Claude Code",
      seen: `${milliseconds(resident - none)} against ${milliseconds(process - none)}, on a call of ${milliseconds(none)}`,
      value: (resident - none) / (process - none),
      unit: "x process",
    },
    {
      // That floor is the host's own work, which no server can save.
      measure: "The same, against a server that does no work",
      seen: `${milliseconds(resident - none)} against ${milliseconds(idle - none)}`,
      value: (resident - none) / (idle - none),
      unit: "x that server",
    },
  ];
}
