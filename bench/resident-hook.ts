import fs from "node:fs";
import path from "node:path";
import installHosts from "../tests/support/install-hosts";
import { interleave, median, milliseconds, type Row } from "./measure";
import { built, exampleFile, labKit } from "./projects";
import { timeSteps } from "./steps";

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
      none: () => timeSteps("claude", unguarded, false),
      process: () => timeSteps("claude", asProcess, true),
      resident: () => timeSteps("claude", asResident, true),
      idle: () => timeSteps("claude", asIdle, true),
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
