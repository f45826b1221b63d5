import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { check } from "../../packages/compiler/src/check/check";
import {
  FILTERS,
  gemini,
  INLINE,
  inlineSkill,
  MISBEHAVING,
  NEEDS_TOKEN,
  ownHook,
  SORTER,
  serving,
  setting,
  USER_ONLY,
  withHook,
  withServer,
  withText,
} from "./behaviour";
import { claude, codex, hooks, marketplace, ROOT, skill, writeBox } from "./boxes";

const scratch = mkdtempSync(join(tmpdir(), "hostpack behaviour-"));
afterAll(() => rmSync(scratch, { recursive: true }));
const folder = (contents) => writeBox(mkdtempSync(join(scratch, "box-")), contents);
const all = async (contents) =>
  (await check({ dir: typeof contents === "string" ? contents : folder(contents) })).diagnostics;
const faults = async (contents) => (await all(contents)).filter(({ severity }) => severity !== "note");
const codes = async (contents) => (await faults(contents)).map(({ code }) => code);
const script = (text, name = "a.sh", program = "sh") =>
  withHook("PreToolUse", `${program} "${ROOT}/${name}"`, { [name]: text });

test.each(INLINE)("the inline command %s, allowed %j", async (command, allowed, code) => {
  expect(await codes(claude(inlineSkill("tidy", command, allowed)))).toEqual(code ? [code] : []);
});

test.each(FILTERS)("the filter %s", async (rule, runs) => {
  const plugin = claude(withHook("PreToolUse", { command: "true", if: rule }, {}, "Bash"));
  expect(await codes(plugin)).toEqual(runs ? [] : ["hook-dropped"]);
});

test.each([
  ["inline-command-in-sample", /runs the inline command `shelf list`.*fenced sample.*fails to load/],
  ["name-unreachable", /subagent_type must be kit:sorter/],
  ["setting-unset", /drops the server "shelf" in silence until .*"token"/],
  ["import-missing", /main.mjs imports left-pad, which the plugin does not ship/],
  ["option-doubtful", /in seconds, and 5000 is over 83 minutes/],
  ["hook-exit-ignored", /exits 1, which does not block in Claude Code: only 2 does/],
  ["hook-output-cut", /10,999 characters.*2 KB preview.*over 10,000/],
  ["hook-holds-pipes", /`sleep 600`.*Codex and Copilot CLI wait/],
])("%s says what goes wrong", async (code, message) => {
  expect((await faults(MISBEHAVING[code]))[0].message).toMatch(message);
});

test.each([
  ["variable-unset", claude(script('case "$TOOL_INPUT" in *sudo*) exit 2;; esac'))],
  ["variable-unset", claude(script('import os\nos.environ.get("CLAUDE_TOOL_NAME")', "a.py", "python3"))],
  ["variable-unset", codex(withHook("PostToolUse", 'lint "${tool_input.file_path}"'))],
  ["hook-holds-pipes", claude(script("nohup node watch.js > log &\n"))],
  ["option-doubtful", codex(withHook("Stop", { command: "true", timeout: 10_000 }))],
  [
    "setting-unset",
    claude(withHook("Stop", { command: "echo", args: ["${user_config.token}"] }), setting({ default: "a" })),
  ],
  ["import-missing", claude({ ...withServer('import "./lib.mjs";'), "lib.mjs": 'import { a } from "./absent.mjs";' })],
  ["name-unreachable", claude({ ...SORTER, ...withText("Sort.", "context: fork\nagent: sorter") })],
  ["name-unreachable", claude({ ...withServer(serving()), ...withText("Call mcp__shelf__list.") })],
  ["part-missing", claude({ ...SORTER, ...withText("subagent_type: kit:sortr") })],
  ["part-missing", claude(withText('Call Skill(skill: "kit:absent").'))],
  ["path-relative", claude({ ...withText("Run ~/.claude/skills/tidy/a.py."), "skills/tidy/a.py": "" })],
  ["path-relative", claude({ "commands/go.md": skill("go", "", "Read templates/a.md."), "templates/a.md": "" })],
  [
    "variable-unfilled",
    claude({ ...withText("See more.md."), "skills/tidy/more.md": `Run ${ROOT}/a.sh.`, "a.sh": "" }),
  ],
  ["part-missing", claude(withText("Then run `/kit:tiddy`."))],
  ["variable-unset", claude({ "bin/tidy": `#!/bin/sh\nnode "${ROOT}/a.js"\n` })],
  ["variable-unfilled", claude(withServer(serving(), { env: { KEY: "$SHELF_KEY" } }))],
  ["tool-withheld", claude({ "agents/a.md": skill("a", "", "Confirm it with `AskUserQuestion`.") })],
  ["not-a-plugin", { "commands/go.txt": "Go." }],
  ["nothing-loads", claude({ "hooks/hooks.json": { hooks: {} } })],
  ["nothing-loads", gemini({ "commands/go.md": "Go." })],
  ["name-unreachable", claude({ ...SORTER, ...withText("Use the Agent tool with subagent_type `sorter`.") })],
  ["name-unreachable", claude({ ...SORTER, ...withText('subagent_type: "kit/sorter"') })],
  ["name-unreachable", claude({ ...SORTER, ...withText("See a.md."), "skills/tidy/a.md": "subagent_type: sorter" })],
  ["name-unreachable", claude({ ...withServer(serving()), ...withText("Call mcp__kit__list.") })],
  ["reference-user-only", claude({ ...USER_ONLY, ...withText("Run /kit:ship with the Skill tool.") })],
  ["reference-user-only", claude({ ...USER_ONLY, ...withText("Then invoke `kit:ship`.") })],
  ["reference-user-only", claude({ ...USER_ONLY, "agents/a.md": skill("a", "skills: ship") })],
  ["hook-dropped", claude(withText("Tidy.", ownHook({ command: "true", if: "Bash(a *)|Bash(b *)" })))],
  ["option-doubtful", claude(withText("Tidy.", ownHook({ command: "true", timeout: 30_000 })))],
  ["variable-unset", claude(script("const { TOOL_INPUT } = process.env;", "a.js", "node"))],
  ["variable-unset", claude(script('case "${TOOL_NAME:-none}" in Bash) exit 2;; esac'))],
  ["hook-exit-ignored", claude(script("if grep -Eq 'DROP\\s+TABLE'; then\n  echo No >&2\n  exit 1\nfi"))],
])("case %# gives %s", async (expected, contents) => {
  expect((await codes(contents)).join()).toBe(expected);
});

test.each([
  ["an escaped sample", withText("```\n\\!`shelf list`\n```")],
  ["a fence around real output", withText("```\n!`date`\n```")],
  [
    "agents by their right names",
    { ...SORTER, ...withText("subagent_type: kit:sorter, subagent_type: Explore, subagent_type: other:sorter") },
  ],
  [
    "a skill that the user is sent to",
    {
      ...withText("Ask the user to invoke the `ship` skill."),
      "skills/ship/SKILL.md": skill("ship", "disable-model-invocation: true"),
    },
  ],
  ["a tool that an agent must not use", { "agents/a.md": skill("a", "tools: Read", "Never use the Write tool.") }],
  ["a variable that the script sets", script('TOOL_NAME=$(jq -r .tool_name)\necho "$TOOL_NAME"')],
  ["a variable as a fallback for stdin", script("process.env.TOOL_INPUT ?? read(process.stdin)", "a.js", "node")],
  [
    "a variable that the line sets",
    withHook("PostToolUse", 'jq -r .tool_input.file_path | { read FILE; lint "$FILE"; }'),
  ],
  ["a child with its own output", script('sleep 9 >/dev/null 2>&1 &\nsleep 9 &>log &\necho "a & b" >&2 && true')],
  ["exit 1 beside a real block", script("command -v jq || { echo refusing; exit 1; }\nexit 2")],
  ["a failed precondition", script("if ! grep -q tool_input; then\n  echo Bad input >&2\n  exit 1\nfi")],
  ["an ampersand in a here-document", script("cat >&2 <<EOF\nQ & A\nEOF\n")],
  ["a child in a group with its own output", script("(sleep 9 &) >/dev/null 2>&1")],
  [
    "a manifest for Cursor beside it",
    { ...script("true"), "agents/a.md": skill("a", "tools: Read"), ".cursor-plugin/plugin.json": { name: "kit" } },
  ],
  ["a manifest for Gemini CLI beside it", gemini(script("true"))],
  ["a workflow", { ...withText("Run `/kit:sweep`."), "workflows/sweep.js": "" }],
  ["ten minutes", withHook("Stop", { command: "true", timeout: 600 })],
  ["packages with a lockfile", { ...withServer('import "left-pad";'), "package-lock.json": {} }],
  ["packages that are there", { ...withServer('import "left-pad";'), "node_modules/left-pad/index.js": "" }],
])("no wolf is cried at %s", async (_, contents) => {
  expect(await codes(claude(contents))).toEqual([]);
});

test.each([
  ["a Gemini extension", gemini({ "commands/go.toml": 'prompt = "Go."' })],
  ["a Pi package with only code", { "package.json": { name: "kit", keywords: ["pi-package"] }, "extensions/a.ts": "" }],
  [
    "the manifest at a marketplace's root",
    {
      ...marketplace({ kit: claude(withText("Tidy.")) }),
      ".cursor-plugin/plugin.json": { name: "lab" },
    },
  ],
])("something loads from %s", async (_, contents) => {
  expect(await all(contents)).toEqual([]);
});

test("a script that a skill names is missing from a clone when git ignores it", async () => {
  const dir = folder(claude({ ...withText("Run lib/a.py."), "skills/tidy/lib/a.py": "", ".gitignore": "lib/\n" }));
  execFileSync("git", ["init", "-q"], { cwd: dir });
  expect(await faults(dir)).toMatchObject([{ code: "file-not-in-clone", file: "skills/tidy/SKILL.md" }]);
});

test("the tools of one absent server are one finding, which keeps each name", async () => {
  expect(await faults(claude(withText("Call mcp__plugin_kit_far__a and mcp__plugin_kit_far__b.")))).toMatchObject([
    { code: "tool-missing", count: 2, others: [{ message: expect.stringContaining("far__b") }] },
  ]);
});

test("a required setting with a default drops no server", async () => {
  expect(await codes(claude(NEEDS_TOKEN, setting({ required: true, default: "a" })))).toEqual([]);
});

test("a file that git ignores is missing from a clone, unless it is committed or the whole plugin is ignored", async () => {
  const contents = claude({ ...withServer(serving(), {}, "out/main.mjs"), ".gitignore": "out/\n" });
  const dir = folder(contents);
  expect(await codes(dir)).toEqual([]);
  execFileSync("git", ["init", "-q"], { cwd: dir });
  expect(await faults(dir)).toMatchObject([
    { code: "file-not-in-clone", message: expect.stringContaining("out/main.mjs, which is ignored by git") },
  ]);
  expect(await codes(writeBox(join(dir, "out", "kit"), contents))).toEqual([]);
  execFileSync("git", ["add", "-f", "out/main.mjs"], { cwd: dir });
  expect(await codes(dir)).toEqual([]);
});

const guard = hooks("PreToolUse", { command: "true" }).hooks;
const WITH_SCHEMA = {
  "hooks/hooks.json": { $schema: "a", hooks: { ...guard, ...hooks("Stop", { command: "true" }).hooks } },
};

test("a note says what another host loses from the layout, unless a catalogue sends that host elsewhere", async () => {
  const plugin = claude({ ...WITH_SCHEMA, ...withServer(serving()) });
  const message = /^Codex installs this layout too.*"\$schema" \(2 times\).*\$\{CLAUDE_PLUGIN_ROOT\}/;
  expect(await all(plugin)).toMatchObject([
    { severity: "note", code: "lost-in-other-host", message: expect.stringMatching(message) },
  ]);
  const elsewhere = await all(marketplace({ kit: plugin, own: codex(withText("Tidy."), { name: "own" }) }));
  expect(elsewhere.filter(({ code }) => code === "lost-in-other-host")).toEqual([]);
});

test("one cause is one finding with a count, in each plugin", async () => {
  const file = (plugin) => `${plugin}/hooks/hooks.json`;
  const plugins = { a: codex(WITH_SCHEMA, { name: "a" }), b: codex(WITH_SCHEMA, { name: "b" }) };
  expect(await faults(marketplace(plugins))).toMatchObject(
    ["a", "b"].map((name) => ({
      code: "hook-dropped",
      file: file(name),
      line: 7,
      count: 2,
      others: [{ file: file(name), line: 17 }],
    })),
  );
});
