// The claude box on payloads that were recorded from hosts which install it as it is.
import fs from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import type { HostName } from "../../packages/core/src/index";
import { codecs } from "../support/codecs";
import { buildProject, part, REPOSITORY, runProgram } from "../support/project";
import { denialIn } from "./host-rules";

const PROJECT = "/home/user/project";
const at = (file: string) => path.resolve(PROJECT, file);
const recorded = (name: string) =>
  JSON.parse(fs.readFileSync(path.join(REPOSITORY, `tests/hosts/${name.replace("/", "/payloads/")}.json`), "utf8"));

function decode(name: string, event: string, changes = {}) {
  const facts = { plugin: "p", toRoot: "..", hook: "h", event, results: [], timeoutSeconds: 1 };
  return codecs.claude.decode(facts, { ...recorded(name), ...changes });
}

test.each([
  ["cursor/preToolUse.Shell", { kind: "shell", name: "Shell", command: "echo --force" }],
  ["cursor/preToolUse.Write", { kind: "edit", paths: [at(".env")] }],
  ["cursor/preToolUse.Delete", { kind: "edit", paths: [at("a.txt")] }],
  ["cursor/preToolUse.Read", { kind: "read", paths: [at("a.txt")] }],
  ["cursor/preToolUse.Grep", { kind: "search", pattern: "alpha", paths: [at(".")] }],
  ["cursor/preToolUse.List", { kind: "search", paths: [at(".")] }],
  ["cursor/preToolUse.MCP_now", { kind: "mcp", server: "", tool: "now" }],
  ["qwen/PreToolUse.run_shell_command", { kind: "shell", command: "echo t-deny" }],
  ["qwen/PreToolUse.write_file", { kind: "edit", paths: [at("b.txt")] }],
  ["qwen/PreToolUse.edit", { kind: "edit", paths: [at("a.txt")] }],
  ["qwen/PreToolUse.read_file", { kind: "read", paths: [at("a.txt")] }],
  ["qwen/PreToolUse.grep_search", { kind: "search", pattern: "a", paths: [at(".")] }],
  ["qwen/PreToolUse.skill", { kind: "skill", skill: "probe:hi" }],
  ["qwen/PreToolUse.agent", { kind: "agent", agent: "rev", prompt: "SUB-TASK" }],
  ["qwen/PreToolUse.mcp__my-stamp__now", { kind: "mcp", server: "my-stamp", tool: "now" }],
  ["droid/PreToolUse.Execute", { kind: "shell", command: "echo --force" }],
  ["droid/PreToolUse.Create", { kind: "edit", paths: [at(".env")] }],
])("%s is read", (name, tool) => {
  expect(decode(name, "PreToolUse")).toMatchObject({ tool, cwd: PROJECT, raw: recorded(name) });
});

test.each([
  ["cursor/sessionStart", "SessionStart", { source: "startup" }, { context: "Hi." }, { additional_context: "Hi." }],
  [
    "cursor/beforeSubmitPrompt",
    "UserPromptSubmit",
    { prompt: "go" },
    { deny: "No." },
    { continue: false, user_message: "No." },
  ],
  [
    "cursor/preToolUse.Shell",
    "PreToolUse",
    {},
    { rewrite: { command: "ls" } },
    { updated_input: { command: "ls", timeout: 30000 } },
  ],
  [
    "cursor/postToolUse.Shell",
    "PostToolUse",
    { output: "--force\n" },
    { context: "Hi." },
    { additional_context: "Hi." },
  ],
  [
    "cursor/postToolUse.MCP_now",
    "PostToolUse",
    { output: 'MCP-TEXT {"label":"x"}' },
    { replaceOutput: "x" },
    { updated_mcp_tool_output: { content: [{ text: "x" }] } },
  ],
  [
    "cursor/postToolUseFailure.Shell",
    "PostToolUseFailure",
    { error: expect.stringContaining("Tool blocked") },
    { context: "Hi." },
    { additional_context: "Hi." },
  ],
  ["cursor/stop", "Stop", { continued: false }, { keepGoing: "Again." }, { followup_message: "Again." }],
  [
    "qwen/PostToolUse.read_file",
    "PostToolUse",
    { output: "alpha\n" },
    { replaceOutput: "x" },
    { continue: false, stopReason: "x" },
  ],
  [
    "qwen/UserPromptSubmit",
    "UserPromptSubmit",
    { prompt: "go" },
    { deny: "No." },
    { decision: "block", reason: "No." },
  ],
])("%s is read as %s, and answered in that host's words", (name, event, fields, result, answer) => {
  const decoded = decode(name, event);
  expect(decoded).toMatchObject({ cwd: PROJECT, ...fields });
  expect(codecs.claude.encode(event, result, decoded)).toMatchObject(answer);
});

test("Cursor's second stop is a continued one, and Qwen Code's event after a tool is no prompt", () => {
  expect(decode("cursor/stop", "Stop", { loop_count: 1 })?.continued).toBe(true);
  expect(decode("qwen/UserPromptSubmit.after-tool", "UserPromptSubmit")).toBeUndefined();
});

describe("a built guard", () => {
  const FOLDERS = {
    claude: "claude/kit/hooks",
    codex: "codex/kit/hooks",
    copilot: "agent-plugins/kit/com.github.copilot/hooks",
  };
  const hook = (options: string) => part("Hook", `event: "PreToolUse", ${options}`);
  const build = (source: string) => buildProject({ "hooks/guard.ts": source });
  let guard: Awaited<ReturnType<typeof build>>;
  beforeAll(async () => {
    guard = await build(fs.readFileSync(path.join(REPOSITORY, "examples/lab-kit/hooks/guard.ts"), "utf8"));
  });
  const fire = (payload: object, { dist } = guard, host: HostName = "claude", mark = "") =>
    runProgram(process.execPath, [path.join(dist, FOLDERS[host], "guard.cjs")], {
      input: mark + JSON.stringify(payload),
    });

  test.each([
    ["cursor/preToolUse.Shell", { command: "echo --force" }, { command: "ls" }],
    ["cursor/preToolUse.Write", { file_path: ".env" }, { file_path: "a.txt" }],
    ["qwen/PreToolUse.run_shell_command", { command: "echo --force" }, { command: "ls" }],
    ["droid/PreToolUse.Create", { file_path: ".env" }, { file_path: "a.txt" }],
  ])("judges %s, with or without a byte-order mark", async (name, forbidden, harmless) => {
    for (const mark of ["", "\ufeff"]) {
      const call = (tool_input: object) => fire({ ...recorded(name), tool_input }, guard, "claude", mark);
      expect(denialIn("claude", (await call(forbidden)).stdout)).toMatch(/^(No forced commands|Leave .env alone)/);
      expect(await call(harmless)).toEqual({ code: 0, stdout: "", stderr: "" });
    }
  });

  test("has a matcher for the tools whose names these hosts do not translate", () => {
    const { matcher } = guard.json("claude/kit/hooks/hooks.json").hooks.PreToolUse[0];
    expect(matcher.split("|")).toEqual(expect.arrayContaining(["Execute", "Create", "Delete"]));
  });

  test("denies in Cursor with exit code 0, also where it would ask", async () => {
    const asks = await build(hook('run: () => ({ ask: "Sure?" })'));
    const { code, stdout } = await fire(recorded("cursor/preToolUse.Shell"), asks);
    expect([code, denialIn("claude", stdout)]).toEqual([0, expect.stringContaining("Sure?")]);
  });

  const unknown = { cwd: PROJECT, tool_name: "run_terminal", tool_input: { line: "echo --force" } };

  test.each(["claude", "codex", "copilot"] as const)(
    "in %s, denies a call that was selected and is not known",
    async (host) => {
      expect(denialIn(host, (await fire(unknown, guard, host)).stdout)).toContain(
        "does not know the tool run_terminal",
      );
    },
  );

  test("leaves alone a known tool of another kind, and a hook that is no guard denies nothing", async () => {
    for (const tool_name of ["TodoWrite", "Monitor", "mcp__a__Write"])
      expect((await fire({ ...unknown, tool_name })).stdout, tool_name).toBe("");
    const lenient = await build(hook('tools: ["shell"], onError: "ignore", run: () => ({ deny: "No." })'));
    expect(await fire(unknown, lenient)).toEqual({ code: 0, stdout: "", stderr: "" });
  });

  test("on an MCP tool judges Cursor's call, which names no server, or says that it cannot", async () => {
    const named = await build(
      hook('tools: [{ server: "clock", tool: "now" }, { server: "db" }], run: ({ tool }) => ({ deny: tool.server })'),
    );
    const call = recorded("cursor/preToolUse.MCP_now");
    expect(denialIn("claude", (await fire(call, named)).stdout)).toBe("clock");
    expect(denialIn("claude", (await fire({ ...call, tool_name: "MCP:query" }, named)).stdout)).toContain(
      "cannot judge",
    );
  });
});
