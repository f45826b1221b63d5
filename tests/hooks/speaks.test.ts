// `speaks: "claude"`: a script in Claude Code's format, in the other hosts.
import fs from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { build } from "../../packages/compiler/src/build";
import { testPlugin } from "../../packages/hostpack/dist/testing.js";
import { ruleHolds } from "../../packages/hosts/src/claude/bridge/rule";
import { configForAll } from "../support/hosts";
import { buildProject, makeProject, part } from "../support/project";
import { SCRIPT, scriptHook, seenIn, specific } from "./scripts";

let built: Awaited<ReturnType<typeof buildProject>>;
beforeAll(async () => {
  built = await buildProject({
    ...configForAll(),
    "public/scripts/hook.cjs": SCRIPT,
    ...scriptHook("before", "PreToolUse", 'timeout: 10, claude: { matcher: "Bash|Edit|Write" }'),
    ...scriptHook("pushes", "PostToolUse", 'claude: { matcher: "Bash", if: "Bash(git push:*)" }'),
    ...scriptHook("reviews", "PostToolUse", 'claude: { matcher: "Write", asyncRewake: true, rewakeMessage: "Found:" }'),
    ...scriptHook("start", "SessionStart", 'claude: { matcher: "startup|clear" }'),
    ...scriptHook("stop", "Stop"),
  });
});

async function open(host, answers = {}) {
  const plugin = await testPlugin(host, { dir: built.dir, files: { "answer.json": JSON.stringify(answers) } });
  const file = path.join(plugin.projectDir, "seen.jsonl");
  return { ...plugin, seen: () => seenIn(fs.existsSync(file) ? fs.readFileSync(file, "utf8") : "") };
}
const shell = (command: string) => ({ tool: { kind: "shell", command } });
const decide = (permissionDecision, more = {}) => ({ out: specific("PreToolUse", { permissionDecision, ...more }) });

test("Claude Code runs the script itself, and the others through one bridge", () => {
  expect(built.json("claude/kit/hooks/hooks.json").hooks.Stop[0].hooks[0].command).toBe(
    'node "${CLAUDE_PLUGIN_ROOT}/scripts/hook.cjs" stop',
  );
  expect(fs.existsSync(path.join(built.dist, "claude/kit/lib"))).toBe(false);
  expect(built.read("codex/kit/lib/hostpack/claude-bridge.cjs").length).toBeLessThan(15_000);
});

describe.each(["codex", "copilot", "gemini", "pi"])("as %s", (host) => {
  test("the script gets Claude Code's names and variables, and none that give the host away", async () => {
    const { fire, seen, projectDir, pluginRoot } = await open(host);
    await fire("before", shell("ls"));
    await fire("before", { tool: { kind: "edit", path: "new.txt", content: "new\n" } });
    await fire("before", { tool: { kind: "edit", path: "old.txt", oldText: "a", content: "b" } });
    expect(seen().map(({ payload }) => [payload.hook_event_name, payload.tool_name, payload.tool_input])).toEqual([
      ["PreToolUse", "Bash", { command: "ls" }],
      ["PreToolUse", "Write", { file_path: path.join(projectDir, "new.txt"), content: "new\n" }],
      [
        "PreToolUse",
        "Edit",
        { file_path: path.join(projectDir, "old.txt"), old_string: "a", new_string: "b", replace_all: false },
      ],
    ]);
    expect(seen()[0].env).toEqual({ CLAUDE_PLUGIN_ROOT: pluginRoot, CLAUDECODE: "1" });
  });

  test("its exit code and output are read by Claude Code's rules", async () => {
    const { fire } = await open(host, {
      "exit-2": { code: 2, err: "From stderr" },
      "in-json": decide("deny", { permissionDecisionReason: "From JSON" }),
      "no-reason": { out: { ...decide("deny").out, systemMessage: "For the user" } },
      "old-form": { out: { decision: "block", reason: "Old form" } },
      rewritten: decide("allow", { updatedInput: { command: "echo safe" } }),
      "plain-text": { out: "deny" },
      "exit-1": { code: 1, err: "Traceback" },
      lingers: { linger: true },
    });
    const outcome = (command) => fire("before", shell(command), { allowFailure: true });
    expect((await outcome("exit-2")).deny).toBe("From stderr");
    expect((await outcome("in-json")).deny).toBe("From JSON");
    expect((await outcome("no-reason")).deny).toBe("For the user");
    expect((await outcome("old-form")).deny).toBe("Old form");
    expect((await outcome("rewritten")).rewrite.command).toBe("echo safe");
    expect((await outcome("exit-1")).deny).toMatch(/exited with 1\. Traceback/);
    for (const command of ["plain-text", "lingers"]) expect(await fire("before", shell(command))).toEqual({});
  });

  test("matchers and if rules are applied for it", async () => {
    const { fire, seen } = await open(host, {
      SessionStart: { out: "Plain text" },
      PostToolUse: { code: 2, err: "Look" },
    });
    expect(await fire("pushes", shell("git status"))).toEqual({});
    expect(await fire("start", { source: "resume" })).toEqual({});
    expect(await fire("reviews", { tool: { kind: "edit", path: "a", oldText: "a", content: "b" } })).toEqual({});
    expect(seen()).toEqual([]);
    expect(await fire("pushes", { ...shell("cd x && git push origin"), output: "Pushed" })).toEqual({
      context: "Look",
    });
    expect(seen()[0].payload.tool_response.stdout).toMatch(/^Pushed/);
    expect(await fire("start", { source: "startup" })).toEqual({ context: "Plain text" });
    expect(await fire("reviews", { tool: { kind: "edit", path: "a", content: "b" } })).toEqual({
      context: "Found:\nLook",
    });
  });

  test("on Stop it reads the conversation in Claude Code's format, and may keep going again", async () => {
    const { fire, seen } = await open(host, { Stop: { out: { decision: "block", reason: "Again" } } });
    const transcript = [
      { role: "user", text: "Go" },
      { role: "assistant", text: "Done" },
    ];
    expect(await fire("stop", { continued: true, transcript })).toEqual({ keepGoing: "Again" });
    const [{ payload, transcript: written }] = seen();
    expect([payload.stop_hook_active, payload.last_assistant_message]).toEqual([true, "Done"]);
    expect(seenIn(written).at(-1).message).toEqual({ role: "assistant", content: [{ type: "text", text: "Done" }] });
  });
});

test("a patch is one call for each file, and one denial stops it even when the script fails on another", async () => {
  const { fire, seen } = await open("codex", { "b.txt": { code: 1 }, "gone.txt": { code: 2, err: "Keep it" } });
  const lines = [
    "*** Begin Patch",
    "*** Add File: a.txt",
    "+a",
    "*** Update File: b.txt",
    "@@",
    "-x",
    "+y",
    "*** Delete File: gone.txt",
    "*** End Patch",
  ];
  expect(await fire("before", { tool: { name: "apply_patch", input: { command: lines.join("\n") } } })).toEqual({
    deny: "Keep it",
  });
  const calls = seen().map(({ payload }) => `${payload.tool_name} ${path.basename(payload.tool_input.file_path)}`);
  expect(calls).toEqual(["Write a.txt", "Edit b.txt", "Edit gone.txt"]);
});

test.each([
  ["Bash(git *)", "Bash", { command: "A=1 git log" }, true],
  ["Bash(git *)", "Bash", { command: "echo $(git log)" }, true],
  ["Bash(git *)", "Bash", { command: "gitk" }, false],
  ["Bash(git commit:*)", "Bash", { command: "git commit" }, true],
  ["Bash(npm test)", "Bash", { command: "npm test -- x" }, false],
  ["Write(*.ts)", "Write", { file_path: "/p/src/a.ts" }, true],
  ["Edit(*.ts)", "Write", { file_path: "/p/src/a.ts" }, false],
  ["Read(src/**/*.ts)", "Read", { file_path: "/p/src/a.ts" }, true],
  ["Read(src/**/*.ts)", "Read", { file_path: "/p/lib/src/a.ts" }, false],
  ["WebFetch(domain:example.com)", "WebFetch", { url: "https://example.com/a" }, true],
  ["mcp__github", "mcp__github__merge", {}, true],
  ["Bash(git *)|Bash(gh *)", "Bash", { command: "gh pr list" }, false],
])("the rule %s on %s %j holds: %s", (rule, name, input, holds) => {
  expect(ruleHolds(rule, { name, input, response: undefined }, "/p")).toBe(holds);
});

test.each([
  [
    "a tool that only Claude Code has",
    scriptHook("x", "PreToolUse", 'claude: { matcher: "TodoWrite" }'),
    "support-missing",
    /only Claude Code has the tools/,
  ],
  [
    "a kind that a host lacks",
    scriptHook("x", "PreToolUse", 'claude: { matcher: "Read" }'),
    "support-missing",
    /Codex/,
  ],
  [
    "no command",
    { "hooks/x.ts": part("Hook", 'event: "Stop", speaks: "claude", run() {}') },
    "option-invalid",
    /speaks/,
  ],
  [
    "a format with no bridge",
    { "hooks/x.ts": part("Hook", 'event: "Stop", speaks: "codex", command: "x"') },
    "option-invalid",
    /speaks/,
  ],
])("the build refuses %s", async (_what, files, code, message) => {
  const { ok, diagnostics } = await build({ dir: makeProject({ "public/scripts/hook.cjs": SCRIPT, ...files }) });
  expect([ok, diagnostics[0]]).toMatchObject([false, { code, message: expect.stringMatching(message) }]);
});
