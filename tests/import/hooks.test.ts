import { expect, test } from "vitest";
import { testPlugin } from "../../packages/hostpack/dist/testing.js";
import { imported, json, manifest } from "./support";

const GUARD = `const input = require("fs").readFileSync(0, "utf8");
if (input.includes("forbidden")) { console.error("NO " + require("./words.cjs") + process.argv.slice(2)); process.exit(2); }`;
const command = 'node "${CLAUDE_PLUGIN_ROOT}/hooks/guard.cjs"';
const on = (event, handler, matcher?) => ({ [event]: [{ matcher, hooks: [{ type: "command", ...handler }] }] });
const withHooks = (hooks, more = {}) =>
  imported({
    ".claude-plugin/plugin.json": manifest(),
    "hooks/guard.cjs": GUARD,
    "hooks/words.cjs": 'module.exports = "WAY";',
    "hooks/hooks.json": json({ hooks }),
    ...more,
  });
const counts = (kit) => kit.plugins[0].boxes.map(({ parts }) => parts.hooks ?? 0);
const shell = async (kit, host, line) =>
  (await testPlugin(host, { dir: kit.dir })).fire("guard-pre-tool-use", { tool: { kind: "shell", command: line } });

test.each(["claude", "codex", "copilot"])("a guard, and the file that it loads, work in %s", async (host) => {
  const kit = await withHooks(on("PreToolUse", { command }, "Bash"));
  expect(kit.read("hooks/guard-pre-tool-use.ts")).not.toContain("hosts");
  expect(await shell(kit, host, "echo forbidden")).toMatchObject({ deny: expect.stringContaining("NO WAY") });
  expect((await shell(kit, host, "echo fine")).deny).toBeUndefined();
});

test("a handler with args stays as it is in Claude Code, and its words stay text elsewhere", async () => {
  const args = ["${CLAUDE_PLUGIN_ROOT}/hooks/guard.cjs", 'a "b" $HOME `id` \\'];
  const hooks = on("PreToolUse", { command: "node", args }, "Bash");
  const kit = await withHooks(hooks);
  expect(kit.parsed("dist/claude/kit/hooks/hooks.json")).toEqual({ hooks });
  expect((await shell(kit, "codex", "echo forbidden")).deny).toContain(`NO WAY${args[1]}`);
});

test.each([
  ["an event", on("Notification", { command }), "on Notification: it has no such event"],
  ["a tool", on("PreToolUse", { command }, "ExitPlanMode"), "only Claude Code has the tools that it matches"],
  ["a type", on("PreToolUse", { type: "prompt", prompt: "Safe?" }), "only Claude Code runs a hook of the type prompt"],
  ["a file", on("PreToolUse", { command: 'node "${CLAUDE_PLUGIN_ROOT}/gone.js"' }), "its box lacks gone.js"],
])("a hook that needs %s which the others lack is reported, and the rest go on", async (_what, hook, reason) => {
  const kit = await withHooks({ ...hook, ...on("Stop", { command }) });
  expect(counts(kit)).toEqual([2, 1, 1]);
  expect(kit.said("import-scoped")).toMatch(new RegExp(`Codex will not run a hook .*${reason}`));
});

test("a host that has hooks of its own keeps them and gets no others", async () => {
  const kit = await withHooks(on("Stop", { command }), {
    ".codex-plugin/plugin.json": manifest({ hooks: "./codex.json" }),
    "codex.json": json({ hooks: on("SessionStart", { command: "echo hello" }) }),
  });
  expect(Object.keys(kit.parsed("dist/codex/kit/hooks/hooks.json").hooks)).toEqual(["SessionStart"]);
  expect(counts(kit)).toEqual([1, 1, 1]);
});

test("a layout that had no hooks gets them, with a note", async () => {
  const kit = await withHooks(on("Stop", { command }), { ".codex-plugin/plugin.json": manifest({ hooks: {} }) });
  expect(counts(kit)).toEqual([1, 1, 1]);
  expect(kit.said("import-adapted")).toContain("layout for Codex has no hooks");
});
