import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { RESIDENT_TOOL } from "../../../packages/core/src/index";
import { RESIDENT_FIELDS } from "../../../packages/hosts/src/claude/resident";
import { runInHost, step } from "../../../packages/testing/src/index";
import { buildProject, part } from "../../support/project";

const GUARD = part(
  "Hook",
  'event: "PreToolUse", tools: ["shell"], resident: true, run: ({ tool }) => (tool.command.includes("bad") ? { deny: "Refused." } : undefined)',
);
const ANSWERS = `import fs from "node:fs"; import { isMainThread } from "node:worker_threads";
export function run({ raw, sessionId, cwd, ...event }, { projectDir }) {
  const line = JSON.stringify({ ...event, agent: event.agent?.type, output: event.tool?.kind === "agent" ? "" : event.output, hasSession: !!sessionId }).replaceAll(projectDir, "");
  fs.appendFileSync(projectDir + (isMainThread ? "/process" : "/thread"), line + "\\n");
  const command = event.tool?.command ?? "";
  if (event.event === "PreToolUse" && command.includes("bad")) return { deny: "Refused." };
  if (event.event === "PreToolUse" && command.includes("old")) return { rewrite: { command: "echo new" }, context: "Rewritten." };
  if (event.event === "PermissionRequest") return { allow: true };
  if (event.event === "PostToolUse" && event.output === "secret") return { replaceOutput: "hidden" };
  if (event.event.endsWith("Stop")) return { keepGoing: "Again." };
}`;

test("a resident hook sees and decides the same as a process, on every event that allows it", async () => {
  const events = Object.keys(RESIDENT_FIELDS);
  const play = async (resident: boolean) => {
    const { dist } = await buildProject({
      ...Object.fromEntries(
        events.map((event) => [
          `hooks/${event}.ts`,
          part(
            "Hook",
            `event: "${event}", hosts: ["claude"], resident: ${resident}, run`,
            'import { run } from "./_answers";',
          ),
        ]),
      ),
      "hooks/_answers.ts": ANSWERS,
      "tools/json.ts": part("Tool", 'description: "Tells.", effect: "read-only", run: () => \'{"a": 1}\''),
    });
    const commands = ["echo bad", "echo old", "echo secret", "touch made", "ls missing", "echo '${cwd} \"é\" $&'"];
    const agent = step.agent({ steps: [step.shell("echo inner"), step.say("one"), step.say("two")] });
    const steps = [
      ...commands.map((command) => step.shell(command)),
      step.tool("json"),
      agent,
      step.say("one"),
      step.say("two"),
    ];
    return runInHost({ host: "claude", dist, steps, prompt: "123", permissions: "ask", timeout: 400_000 });
  };
  const [asProcess, asResident] = [await play(false), await play(true)];
  expect([asProcess.files.thread, asResident.files.process]).toEqual([undefined, undefined]);
  expect(asResident.files.thread).toBe(asProcess.files.process);
  for (const event of events) expect(asResident.files.thread).toContain(`"event":"${event}"`);
  const outcomes = ({ steps }: typeof asProcess) => steps.slice(0, 7).map(({ status, output }) => [status, output]);
  expect(outcomes(asResident)).toEqual(outcomes(asProcess));
  expect(outcomes(asResident).slice(0, 4)).toMatchObject([
    ["denied", expect.stringContaining("Refused.")],
    ["ok", "new"],
    ["ok", "hidden"],
    ["ok", expect.any(String)],
  ]);
});

test("with no tools there is still a server, whose entry the model can neither see nor call", async () => {
  const { dist } = await buildProject({ "hooks/guard.ts": GUARD });
  const call = step.raw(`mcp__plugin_kit_kit__${RESIDENT_TOOL}`, { hook: "guard" }, { force: true });
  const run = await runInHost({
    host: "claude",
    dist,
    allow: ["not-offered"],
    steps: [step.shell("touch bad"), step.shell("touch good"), call],
  });
  expect(Object.keys(run.files)).toEqual(["good"]);
  expect(JSON.stringify(run.requests[0]?.body)).not.toContain(RESIDENT_TOOL);
  expect(run.steps[2]?.output).toContain("No such tool");
});

test.each([
  ["is slow to start", "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 8000);"],
  ["never starts", "process.exit(1);"],
])("a guard stays closed when the server %s", async (_name, prefix) => {
  const { dist, read } = await buildProject({ "hooks/guard.ts": GUARD });
  fs.writeFileSync(path.join(dist, "claude/kit/server/index.cjs"), prefix + read("claude/kit/server/index.cjs"));
  const env = { CLAUDE_CODE_MCP_STARTUP_WAIT_MS: "1" };
  const run = await runInHost({ host: "claude", dist, env, allow: ["load-failed"], steps: [step.shell("touch bad")] });
  expect([run.steps[0]?.status, run.files]).toEqual(["denied", {}]);
});

test("where a host or an event cannot do it, the build says so and the hook runs as a process", async () => {
  const { dist, plugins, json } = await buildProject({
    "hooks/guard.ts": GUARD,
    "hooks/start.ts": part("Hook", 'event: "SessionStart", resident: true, run() {}'),
  });
  const processes = plugins[0]?.boxes.flatMap(({ support }) =>
    support.filter(({ option, level }) => option === "resident" && level === "emulated"),
  );
  expect([...new Set(processes?.map(({ host, name }) => `${host} ${name}`))]).toEqual([
    "claude start",
    "codex guard",
    "codex start",
    "copilot guard",
    "copilot start",
  ]);
  expect(json("claude/kit/hooks/hooks.json").hooks.SessionStart[0].hooks[0].type).toBe("command");
  expect((await runInHost({ host: "codex", dist, steps: [step.shell("touch bad")] })).steps[0]?.status).toBe("denied");
});
