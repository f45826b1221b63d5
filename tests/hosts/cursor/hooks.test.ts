// The cursor box's hooks, on the payloads that were recorded from Cursor's SDK, and cell by cell in the simulator.
import fs from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { allHookCells, type HookCell, untestedReason } from "../../../packages/host-kit/src/hook-support";
import { type TestPlugin, testPlugin } from "../../../packages/testing/src/index";
import { FAULTS, faultyGuards, STUCK } from "../../hooks/faulty-guards";
import { factsOf, supportOf } from "../../support/hosts";
import { config, makeProject, part, runProgram } from "../../support/project";

const CELLS = allHookCells().filter((cell) => supportOf("cursor", cell) !== "unsupported");
const EVENTS = [...new Set(CELLS.map(({ event }) => event))];
const CONFIG = { "hostpack.config.ts": config('boxes: [{ name: "cursor" }]') };
// The test leaves the answer in a file, so that the build cannot tell which results the hook gives.
const SPY = `(event, { pluginRoot }) => { const { raw, ...seen } = event;
  if (seen.tool?.kind === "edit") seen.tool = { ...seen.tool, changes: seen.tool.changes };
  fs.writeFileSync(pluginRoot + "/seen.json", JSON.stringify(seen));
  return JSON.parse(fs.readFileSync(pluginRoot + "/answer.json", "utf8")); }`;

let plugin: TestPlugin;
beforeAll(async () => {
  const spies = EVENTS.map((event) => [
    `hooks/${event}.ts`,
    part("Hook", `event: "${event}", run: ${SPY}`, 'import fs from "node:fs";'),
  ]);
  const tool = part("Tool", 'description: "Tells the time.", effect: "read-only", run: () => "noon"');
  plugin = await testPlugin("cursor", {
    dir: makeProject({ ...CONFIG, ...Object.fromEntries(spies), "tools/now.ts": tool }),
  });
});
afterAll(() => plugin.dispose());

const inBox = (file: string) => path.join(plugin.pluginRoot, file);
const recorded = (name: string) =>
  JSON.parse(fs.readFileSync(new URL(`payloads/${name}.json`, import.meta.url), "utf8"));

function willAnswer(answer: object) {
  fs.writeFileSync(inBox("answer.json"), JSON.stringify(answer));
  fs.writeFileSync(inBox("seen.json"), "null");
}

/** With a byte-order mark, as Cursor's CLI sends it on Windows. */
async function send(payload, answer = {}) {
  willAnswer(answer);
  const hook = inBox(`hooks/${factsOf("cursor").eventName(payload.hook_event_name)}.cjs`);
  const env = { HOME: plugin.home, CURSOR_PROJECT_DIR: plugin.projectDir };
  const { code, stdout } = await runProgram(process.execPath, [hook], {
    input: `\uFEFF${JSON.stringify(payload)}`,
    env,
  });
  expect(code).toBe(0);
  return { reply: stdout && JSON.parse(stdout), seen: JSON.parse(fs.readFileSync(inBox("seen.json"), "utf8")) };
}

const PROJECT = "/home/user/project";
const [ENV, TEXT] = [`${PROJECT}/.env`, `${PROJECT}/a.txt`];

test.each([
  ["sessionStart", { source: "startup" }],
  ["sessionEnd", { reason: "completed" }],
  ["preToolUse.Shell", { tool: { kind: "shell", command: "echo --force" } }],
  ["preToolUse.Write", { tool: { kind: "edit", paths: [ENV], changes: [{ path: ENV, op: "add", added: "x" }] } }],
  ["preToolUse.Delete", { tool: { kind: "edit", paths: [TEXT], changes: [{ path: TEXT, op: "delete" }] } }],
  ["preToolUse.Read", { tool: { kind: "read", paths: [TEXT] } }],
  ["preToolUse.Grep", { tool: { kind: "search", pattern: "alpha", paths: [PROJECT] } }],
  ["preToolUse.List", { tool: { kind: "search", paths: [PROJECT] } }],
  ["preToolUse.MCP_now", { tool: { kind: "mcp", server: "kit", tool: "now", input: { label: "x" } } }],
  ["postToolUse.Shell", { output: "--force\n" }],
  ["postToolUse.Write", { tool: { changes: [{ added: "x" }] } }],
  ["postToolUse.Read", { output: expect.stringContaining("content_length") }],
  ["postToolUse.MCP_now", { output: 'MCP-TEXT {"label":"x"}' }],
  ["stop", { continued: false }],
])("the recorded %s is read, and no opinion is an empty object", async (name, event) => {
  const payload = recorded(name);
  const { seen, reply } = await send(payload);
  expect(seen).toMatchObject({ cwd: PROJECT, sessionId: payload.session_id, ...event });
  expect(reply).toEqual({});
});

const denial = (text: unknown) => ({ permission: "deny", user_message: text, agent_message: text });

test.each([
  ["sessionStart", { context: "C" }, { additional_context: "C" }],
  ["beforeSubmitPrompt", {}, { continue: true }],
  ["beforeSubmitPrompt", { deny: "No." }, { continue: false, user_message: "No." }],
  ["preToolUse.Shell", { deny: "No." }, denial("No.")],
  ["preToolUse.Shell", { ask: "Sure?" }, denial(expect.stringMatching(/^Sure\?.*cannot ask/))],
  ["preToolUse.Shell", { allow: true }, {}],
  ["preToolUse.Shell", { rewrite: { command: "ls" } }, { updated_input: { command: "ls", cwd: "", timeout: 30000 } }],
  ["postToolUse.Shell", { context: "C" }, { additional_context: "C" }],
  [
    "postToolUse.MCP_now",
    { replaceOutput: "R" },
    { updated_mcp_tool_output: { content: [{ type: "text", text: "R" }] } },
  ],
  ["stop", { keepGoing: "More." }, { followup_message: "More." }],
])("to the recorded %s, %j is answered as the SDK took it", async (name, answer, reply) => {
  expect((await send(recorded(name), answer)).reply).toEqual(reply);
});

test("a denial is no failure of the tool, and an interruption is no stop", async () => {
  const failure = recorded("postToolUseFailure.Shell");
  expect((await send(failure)).seen).toBe(null);
  expect((await send({ ...failure, failure_type: "error" })).seen.error).toBe(failure.error_message);
  expect((await send({ ...recorded("stop"), status: "aborted" }, { keepGoing: "More." })).reply).toBe("");
  expect((await send({ ...recorded("stop"), loop_count: 1 }, { keepGoing: "More." })).reply).toEqual({});
});

const CALLS = {
  shell: { command: "ls" },
  edit: { path: "a.txt", content: "a" },
  read: { path: "a.txt" },
  search: { pattern: "a" },
  agent: { agent: "scout" },
  mcp: { tool: "now" },
  other: { name: "TodoWrite" },
};
const VALUES = { allow: true, rewrite: { extra: 1 } };
const EMULATED = { ask: { deny: expect.stringContaining("TEXT") }, allow: {} };

test.each(CELLS)(
  "the cell $event $result $kind holds in the simulator, and is marked untested",
  async (cell: HookCell) => {
    const { event, result, kind } = cell;
    const answer = result ? { [result]: VALUES[result] ?? "TEXT" } : {};
    willAnswer(answer);
    const outcome = await plugin.fire(event, kind ? { tool: { kind, ...CALLS[kind] } } : {});
    expect(JSON.parse(fs.readFileSync(inBox("seen.json"), "utf8"))).toMatchObject({
      event,
      ...(kind && { tool: { kind } }),
    });
    expect(outcome).toEqual(
      result === "rewrite" ? { rewrite: expect.objectContaining(VALUES.rewrite) } : (EMULATED[result] ?? answer),
    );
    expect(untestedReason(factsOf("cursor"), cell)).toContain("recorded payloads");
  },
);

test("a guard blocks no call that it does not want, though Cursor takes silence for a failure", async () => {
  const guard = (tools: string) => part("Hook", `event: "PreToolUse", tools: [${tools}], run: () => ({ deny: "No." })`);
  const files = {
    "hooks/odd.ts": guard('"other", { server: "git", tool: "merge" }'),
    "hooks/shell.ts": guard('"shell"'),
  };
  const guarded = await testPlugin("cursor", { dir: makeProject({ ...CONFIG, ...files }) });
  const denied: string[] = [];
  for (const [kind, call] of [...Object.entries(CALLS), ["mcp", { tool: "merge" }]]) {
    const { deny } = await guarded.fireEvent("PreToolUse", { tool: { kind, server: "git", ...call } });
    if (deny) denied.push(`${kind} ${deny}`);
  }
  expect(denied).toEqual(["shell No.", "other No.", "mcp No."]);
  expect(await guarded.fire("odd", { tool: { kind: "shell", command: "ls" } })).toEqual({});
  await guarded.dispose();
});

test("a guard that fails in any way blocks, by Cursor's rules for failClosed", async () => {
  const faults = { ...FAULTS, ...STUCK };
  const guarded = await testPlugin("cursor", { dir: makeProject({ ...CONFIG, ...faultyGuards(faults) }) });
  const fire = (name: string, command = `echo ${name}`) =>
    guarded.fire(name, { tool: { kind: "shell", command } }, { allowFailure: true });
  expect(await fire("throws", "ls")).toEqual({});
  for (const name of Object.keys(faults)) expect((await fire(name)).deny, name).toBeTruthy();
  for (const file of fs.readdirSync(path.join(guarded.pluginRoot, "hooks")).filter((name) => name.endsWith(".cjs")))
    fs.writeFileSync(path.join(guarded.pluginRoot, "hooks", file), "not JavaScript");
  expect((await fire("throws", "ls")).deny).toContain("stopped before it could answer");
  await guarded.dispose();
});
