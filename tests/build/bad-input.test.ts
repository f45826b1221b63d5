import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { build } from "../../packages/compiler/src/build";
import type { Diagnostic } from "../../packages/core/src/index";
import { config, type Files, hostpack, makeProject, part, tempFolder, writeFiles } from "../support/project";

const skill = (options: string, before?: string) => part("Skill", `description: "Use it.", ${options}`, before);
const tool = (options = "", before?: string) =>
  part("Tool", `description: "Does.", effect: "read-only", run: () => "ok", ${options}`, before);
const markdown = (frontmatter = "", body = "Text.") => `---\ndescription: Use it.\n${frontmatter}\n---\n${body}\n`;

/** Each row: the faulty file, its text, the code, and what the message and the fix must say. */
const MISTAKES: [file: string, text: string, code: string, says: RegExp, line?: number][] = [
  ["tools/broken.ts", "\nexport default {{;", "syntax-error", /Expected/, 2],
  ["hooks/broken.ts", "const = 1;", "syntax-error", /Expected/, 1],
  ["bin/broken.ts", "\n\nlet x = ;", "syntax-error", /Unexpected/, 3],
  ["tools/_bad-helper.ts", "export const a = ;", "syntax-error", /Unexpected/, 1],
  ["tools/innocent.ts", tool("title: a", 'import { a } from "./_bad-helper";'), "", /^/],
  ["tools/no-export.ts", "export const a = 1;", "export-missing", /no default export.*export default defineTool/],
  ["hooks/no-export.ts", "export const a = 1;", "export-missing", /no default export.*defineHook/],
  ["hooks/wrong-kind.ts", tool(), "export-missing", /exports a tool.*defineHook/],
  ["tools/bad name.ts", tool(), "name-invalid", /"bad name" cannot be/],
  ["skills/Bad_Name/SKILL.md", markdown(), "name-invalid", /Agent Skills/],
  ["skills/group/twin/SKILL.md", markdown(), "", /^/],
  ["skills/twin/SKILL.md", markdown(), "name-duplicate", /skills\/group\/twin\/SKILL.md and skills\/twin\/SKILL.md/],
  [
    "skills/typo/skill.ts",
    skill('body: "x",\nwhenToUze: "y"'),
    "option-unknown",
    /whenToUze.*Did you mean "whenToUse"/,
    3,
  ],
  [
    "agents/block.ts",
    part("Agent", 'description: "d", body: "x", claude: { modle: "haiku" }'),
    "option-unknown",
    /claude\.modle.*"model"/,
  ],
  ["skills/key/SKILL.md", markdown("host: claude"), "option-unknown", /"hosts"/, 3],
  ["skills/host/SKILL.md", markdown("hosts: [clade]"), "option-invalid", /Did you mean "claude"/, 3],
  ["hooks/event.ts", part("Hook", 'event: "PreToolUze", run() {}'), "option-invalid", /"PreToolUse"/, 2],
  ["hooks/kind.ts", part("Hook", 'event: "PreToolUse", tools: ["shel"], run() {}'), "option-invalid", /"shell"/],
  [
    "hooks/both.ts",
    part("Hook", 'event: "Stop", command: "x", hosts: ["claude"], run() {}'),
    "option-invalid",
    /either run or command/,
  ],
  ["hooks/unscoped.ts", part("Hook", 'event: "Stop", command: "true"'), "option-invalid", /speaks: "claude"/],
  [
    "hooks/script.ts",
    part("Hook", 'event: "Stop", hosts: ["claude"], command: "sh ${PLUGIN_ROOT}/gone.sh"'),
    "script-missing",
    /gone\.sh/,
  ],
  ["hooks/async.ts", part("Hook", 'event: "PreToolUse", claude: { async: true }, run() {}'), "option-invalid", /async/],
  [
    "hooks/reads.ts",
    part("Hook", 'event: "PreToolUse", tools: ["read"], run() {}'),
    "support-missing",
    /Codex.*"read".*hosts/,
  ],
  ["hooks/notice.ts", part("Hook", 'event: "Notification", run() {}'), "support-missing", /Notification/],
  [
    "hooks/names.ts",
    part("Hook", 'event: "SessionStart", run: () => ({ context: md`${ref.bin("gone")}` })'),
    "reference-missing",
    /bin "gone"/,
  ],
  [
    "tools/effect.ts",
    part("Tool", 'description: "d", run: () => ""'),
    "option-invalid",
    /effect is missing.*"read-only" or "write"/,
  ],
  ["tools/date.ts", tool("input: z.object({ at: z.date() })"), "schema-invalid", /Date.*z\.iso\.datetime/],
  ["tools/date3.ts", tool("input: z.object({ at: z.date() })", 'import { z } from "zod3";'), "schema-invalid", /Date/],
  ["tools/scalar.ts", tool("input: z.string()"), "schema-invalid", /must be an object/],
  ["tools/shape.ts", tool("input: { a: z.string() }"), "schema-invalid", /not a schema/],
  [
    "tools/spaced.ts",
    tool('input: z.object({ "first name": z.string() })'),
    "support-missing",
    /Claude Code.*"first name"/,
  ],
  [`tools/${"long".repeat(16)}.ts`, tool(), "tool-name-rejected", /Copilot CLI.*64/],
  ["tools/a-b.ts", tool(), "", /^/],
  ["tools/a_b.ts", tool(), "tool-name-rejected", /Codex calls both a-b and a_b/],
  ["tools/claude-only.ts", tool('hosts: ["claude"]'), "", /^/],
  [
    "skills/scoped/skill.ts",
    skill("body: md`${only}`", 'import only from "../../tools/claude-only";'),
    "reference-missing",
    /hosts option leaves it out of this box/,
  ],
  [
    "skills/renamed/skill.ts",
    skill('body: md`${ref.tool("claude-onyl")}`'),
    "reference-missing",
    /Did you mean "claude-only"/,
  ],
  ["skills/file/skill.ts", skill('body: md`${ref.file("gone.md")}`'), "reference-missing", /file "gone.md"/],
  ["skills/argument/skill.ts", skill('body: md`${md.argument("who")}`'), "reference-missing", /argument "who"/],
  [
    "skills/plain/skill.ts",
    skill("body: `Call ${only}`", 'import only from "../../tools/claude-only";'),
    "load-failed",
    /Write md/,
    2,
  ],
  ["skills/empty/skill.ts", skill(""), "body-missing", /SKILL\.md/],
  ["skills/wordy/SKILL.md", `---\ndescription: ${"x".repeat(1025)}\n---\nText`, "description-too-long", /1025/],
  ["skills/helper/SKILL.md.hbs", markdown("", '\n{{tol "x"}}'), "template-invalid", /no helper tol/, 6],
  ["skills/partial/SKILL.md.hbs", markdown("", "{{> gone}}"), "template-invalid", /partial gone/],
  ["skills/value/SKILL.md.hbs", markdown("", "{{x}}"), "template-invalid", /"x"/],
  ["skills/unclosed/SKILL.md.hbs", markdown("", "{{#if}"), "template-invalid", /Parse error/],
  ["skills/dead/SKILL.md.hbs", markdown("", '{{tool "gone"}}'), "reference-missing", /tool "gone"/],
  ["tools/imports.ts", tool("", 'import "not-installed";'), "import-failed", /"not-installed".*install/, 1],
  ["tools/throws.ts", tool("", '\nthrow new Error("boom");'), "load-failed", /boom/, 2],
  ["tools/exits.ts", tool("", "process.exit(0);"), "load-failed", /process\.exit/, 1],
  ["commands/waits.ts", "await new Promise(() => {});", "load-failed", /never happens/],
  [
    "tools/early.ts",
    tool(
      "title: settings.word",
      'import { defineSettings } from "hostpack"; const settings = defineSettings({ word: { type: "string", description: "d" } });',
    ),
    "load-failed",
    /read while the plugin is built/,
  ],
  [
    "tools/secret.ts",
    tool(
      "",
      'import { defineSettings } from "hostpack"; defineSettings({ key: { type: "string", description: "d", secret: true, default: "hunter2" } });',
    ),
    "option-invalid",
    /key is secret/,
  ],
  ["native/claude/.claude-plugin/plugin.json", '{"version":"9.9.9"}', "file-conflict", /different values for version/],
  ["public/skills/fine/SKILL.md", "x", "file-conflict", /Both/],
  ["skills/fine/SKILL.md", markdown(), "", /^/],
  ["skills/fine/aux.md", "x", "path-not-portable", /device/],
  ["skills/fine/a:b.md", "x", "path-not-portable", /Windows/],
  ["skills/fine/Notes.md", "x", "", /^/],
  ["skills/fine/notes.md", "x", "path-not-portable", /only by case/],
];

describe("one run reports every mistake", () => {
  let dir: string;
  let diagnostics: Diagnostic[];

  beforeAll(async () => {
    dir = makeProject({
      ...Object.fromEntries(MISTAKES),
      "hook/guard.ts": "",
      "native/claud/x.json": "{}",
      "docs/a.md": "",
      "tests/a.ts": "",
      "books/a": "",
    });
    ({ diagnostics } = await build({ dir }));
  });

  test.each(MISTAKES.filter(([, , code]) => code))("%s", (file, _text, code, says, line) => {
    const found = diagnostics.filter((each) => each.file === file && each.severity === "error");
    expect([...new Set(found.map((each) => each.code))]).toEqual([code]);
    expect(found.map(({ message, fix }) => `${message} ${fix}`).join("\n")).toMatch(says);
    if (line) expect(found[0]?.line).toBe(line);
  });

  test("misspelt folders, and nothing in a file that is fine", () => {
    const faulty = MISTAKES.filter(([, , code]) => code).map(([file]) => file);
    const others = diagnostics.filter(({ severity, file }) => severity === "error" && !faulty.includes(file ?? ""));
    expect(others.map(({ code, file }) => [code, file])).toEqual([
      ["folder-misspelt", "hook"],
      ["folder-misspelt", "native/claud"],
    ]);
  });

  test("a reference names only the boxes that lack the part", () => {
    expect(diagnostics.find(({ file }) => file === "skills/scoped/skill.ts")?.boxes).toEqual([
      "codex",
      "agent-plugins",
    ]);
  });

  test("the command line exits 1 with no stack and no secret, and writes nothing", async () => {
    const { code, stdout, stderr } = await hostpack(["build", dir]);
    expect([code, stdout, fs.existsSync(path.join(dir, "dist"))]).toEqual([1, "", false]);
    expect(stderr).toContain("error tools/broken.ts:2 [syntax-error]");
    expect(stderr).not.toMatch(/\n\s+at |hunter2/);
  });
});

async function errorsOf(files: Files, prepare?: (dir: string) => void): Promise<string[]> {
  const dir = makeProject(files);
  prepare?.(dir);
  const { diagnostics } = await build({ dir });
  return diagnostics
    .filter(({ severity }) => severity === "error")
    .map(({ code, file, message, fix }) => `${code} ${file} ${message} ${fix}`);
}

test.each<[string, Files, RegExp]>([
  ["no config", { "hostpack.config.ts": null }, /^config-missing .*hostpack init/],
  ["a misnamed config", { "hostpack.config.ts": null, "hostpack.conifg.ts": "" }, /Rename hostpack.conifg.ts/],
  [
    "a bad plugin name",
    { "hostpack.config.ts": config().replace('"kit"', '"My Kit"') },
    /^name-invalid hostpack.config.ts .*lower-case/,
  ],
  ["a version in the config", { "hostpack.config.ts": config('version: "1.0.0"') }, /^option-unknown .*package\.json/],
  [
    "a plain-http server",
    { "hostpack.config.ts": config('mcpServers: { a: { url: "http://example.com" } }') },
    /mcpServers\.a\.url.*https/,
  ],
  ["no package.json", { "package.json": null }, /^package-invalid/],
  ["a bad version", { "package.json": '{"version":"1.0"}' }, /^package-invalid .*"1.0"/],
  [
    "a file past 16 MB",
    { "public/big.bin": Buffer.alloc(16 * 2 ** 20 + 1) },
    /^limit-exceeded public\/big.bin .*16 MB/,
  ],
  ["Markdown past 1 MB", { "skills/a/SKILL.md": markdown("", "x".repeat(2 ** 20)) }, /^markdown-too-large/],
  [
    "frontmatter past 64 KB",
    { "skills/a/SKILL.md": markdown(`note: ${"x".repeat(2 ** 16)}`) },
    /^frontmatter-too-large/,
  ],
  [
    "1,001 skills",
    Object.fromEntries(Array.from({ length: 1001 }, (_, n) => [`skills/s${n}/SKILL.md`, ""])),
    /1,000 skills/,
  ],
  ["10,001 files", Object.fromEntries(Array.from({ length: 10_001 }, (_, n) => [`public/${n}`, ""])), /10,000 files/],
  [
    "100 MB",
    Object.fromEntries(Array.from({ length: 7 }, (_, n) => [`public/${n}`, Buffer.alloc(15 * 2 ** 20)])),
    /100 MB/,
  ],
  [
    "a module that kills its process",
    { "tools/a.ts": 'process.kill(process.pid, "SIGKILL");' },
    /^load-failed tools\/a.ts .*ended the process/,
  ],
  [
    "a native addon",
    {
      "tools/a.ts": tool("", 'import "fast";'),
      "node_modules/fast/index.js": 'require("./fast.node");',
      "node_modules/fast/fast.node": "",
    },
    /^native-addon .*The package fast/,
  ],
  [
    "a package that looks for its addon when it runs",
    {
      "tools/a.ts": tool("", 'import "sqlite";'),
      "node_modules/sqlite/index.js": 'require("bindings")("x");',
      "node_modules/bindings/index.js": "module.exports = () => { throw new Error('none'); };",
    },
    /^native-addon .*The package sqlite/,
  ],
])("%s is one error", async (_name, files, expected) => {
  expect(await errorsOf(files)).toEqual([expect.stringMatching(expected)]);
});

test("a module that never ends is one error", async () => {
  const started = path.join(tempFolder(), "started");
  const module = `import fs from "node:fs"; fs.writeFileSync(${JSON.stringify(started)}, ""); for (;;) {}`;
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const errors = errorsOf({ "tools/a.ts": module });
  while (!fs.existsSync(started)) await once(AbortSignal.timeout(50), "abort");
  vi.advanceTimersByTime(30_000);
  expect(await errors).toEqual([expect.stringMatching(/^load-failed tools\/a.ts .*limit of 30 s/)]);
});

test("a symbolic link that leads outside, nowhere or in a loop is an error", async () => {
  const outside = tempFolder();
  writeFiles(outside, { "notes.md": "private" });
  const errors = await errorsOf({ "skills/a/SKILL.md": markdown() }, (dir) => {
    const links = {
      "skills/a/dangling": "gone",
      "skills/a/out.md": path.join(outside, "notes.md"),
      "skills/a/self": "self",
      "skills/a/up": "..",
      "README.md": path.join(outside, "notes.md"),
    };
    for (const [link, target] of Object.entries(links)) fs.symlinkSync(target, path.join(dir, link));
  });
  expect(errors.map((each) => /^link-invalid (\S+) .* (leads [a-z ]+)\./.exec(each)?.slice(1).join(" "))).toEqual([
    "README.md leads outside the workspace",
    "skills/a/dangling leads nowhere",
    "skills/a/out.md leads outside the workspace",
    "skills/a/self leads in a loop",
    "skills/a/up leads in a loop",
  ]);
});

test("a broken package.json is reported once", async () => {
  const { diagnostics } = await build({
    dir: makeProject({ "package.json": '{ "version": "1.0.0", }', "tools/a.ts": tool() }),
  });
  expect(diagnostics.filter(({ severity }) => severity === "error")).toMatchObject([
    { code: "json-invalid", file: "package.json", fix: "Remove the comma after the last item." },
  ]);
});
