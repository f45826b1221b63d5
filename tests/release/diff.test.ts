import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { verify } from "../../packages/release/src";
import { change, neededBump } from "../../packages/release/src/diff/change";
import { narrowings, outputLosses } from "../../packages/release/src/diff/schema";
import { parseRecord } from "../../packages/release/src/record/record";
import { resource } from "../mcp/asking-fixture";
import { config, hostpack, part, REPOSITORY, runProgram, tempFolder, writeFiles } from "../support/project";
import { codesOf, commit, diff, makeRepository, manifest, read, release, skill } from "./support";

const tool = (input: string, more = 'effect: "read-only"', about = "Finds.") =>
  part("Tool", `description: "${about}", input: z.object({ ${input} }), ${more}, run: () => "x"`);
const hook = (options: string, result = '{ deny: "No." }') =>
  part("Hook", `event: "PreToolUse", ${options}, run: () => (${result})`);
const withSettings = (settings: string) =>
  `import { defineHook, defineSettings } from "hostpack";
const settings = defineSettings({ ${settings} });
export default defineHook({ event: "SessionStart", run: () => ({ context: JSON.stringify(settings) }) });`;
const lines = ({ changes }: { changes: { bump: string; text: string; trust: boolean }[] }, trust: boolean) =>
  changes.filter((each) => each.trust === trust).map(({ bump, text }) => `${bump}: ${text}`);

test("a resource is known by its URI, and its code is code that runs", async () => {
  const at = (uri: string) => resource(`uri: "${uri}", read: () => "x"`);
  const dir = makeRepository({ "resources/guide.ts": at("kit://guide"), "resources/page.ts": at("kit://p/{id}") });
  expect(codesOf(await release({ dir })).filter((code) => !code.startsWith("support-"))).toEqual([]);
  commit(dir, {
    "resources/guide.ts": at("kit://manual"),
    "resources/page.ts": at("kit://p/{name}"),
    "resources/logo.ts": at("kit://logo"),
  });
  const [plugin] = (await diff({ dir })).plugins;
  expect(lines(plugin, false).filter((line) => line.startsWith("major"))).toEqual([
    "major: The resource guide is now at kit://manual, not kit://guide.",
  ]);
  expect(lines(plugin, true)).toEqual([
    "minor: Added the resource logo, at kit://logo.",
    expect.stringContaining("the resources"),
  ]);
});

test("it says which hooks run in the background", async () => {
  const stop = (background: boolean) => part("Hook", `event: "Stop", background: ${background}, run() {}`);
  const dir = makeRepository({ "hooks/leaves.ts": stop(false), "hooks/returns.ts": stop(true) });
  expect(codesOf(await release({ dir }))).toEqual([]);
  commit(dir, { "hooks/leaves.ts": stop(true), "hooks/returns.ts": stop(false), "hooks/audit.ts": stop(true) });
  const [plugin] = (await diff({ dir })).plugins;
  expect(lines(plugin, true).filter((line) => line.startsWith("minor"))).toEqual([
    "minor: The hook leaves now runs in the background, and can outlast the session.",
    "minor: Added the hook audit, which runs in the background on Stop.",
  ]);
  expect(lines(plugin, false)).toEqual([
    "minor: The hook returns no longer runs in the background, so the host waits for it.",
  ]);
});

test("it tells every kind of change in the user's terms, and sets apart what runs or sees more", async () => {
  const dir = makeRepository({
    "skills/hello/notes.md": "Notes.\n",
    "skills/hello/run.py": "print(1)\n",
    "skills/gone/SKILL.md": skill("Gone.", "Use to leave."),
    "skills/kept/SKILL.md": skill("Kept.", "Use to keep."),
    "agents/critic.ts": part("Agent", 'description: "Reviews.", tools: ["read"], body: "Review."'),
    "commands/ship.ts": part("Command", 'description: "Ships.", arguments: ["a", "b"], body: "Ship."'),
    "tools/find.ts": tool("query: z.string(), limit: z.number().optional()"),
    "tools/list.ts": tool("", undefined, "Lists."),
    "hooks/guard.ts": hook('tools: ["shell"]'),
    "hooks/start.ts": withSettings('mode: { type: "string", description: "M.", options: ["a", "b"], default: "a" }'),
  });
  expect((await diff({ dir })).plugins[0]).toMatchObject({ released: undefined, bump: "none", versionFits: true });
  expect(codesOf(await release({ dir }))).toEqual([]);

  fs.renameSync(path.join(dir, "skills/hello"), path.join(dir, "skills/greet"));
  commit(dir, {
    "hostpack.config.ts": config('mcpServers: { docs: { command: "npx", args: ["docs@1.0.0"] } }'),
    "skills/gone": null,
    "skills/kept/SKILL.md": skill(
      "Kept: !`git status`",
      "Use to keep things for much, much, much longer.\nallowed-tools: Bash(git status)",
    ),
    "skills/kept/go.sh": "#!/bin/sh\n",
    "skills/kept/more.md": "More.\n",
    "agents/critic.ts": part("Agent", 'description: "Reviews.", tools: ["read", "shell"], body: "Review."'),
    "commands/ship.ts": part("Command", 'description: "Ships.", arguments: ["b"], hosts: ["claude"], body: "Ship."'),
    "tools/find.ts": tool("query: z.string().min(3), limit: z.number()"),
    "tools/list.ts": tool("all: z.boolean().optional()", 'effect: "write"', "Lists."),
    "hooks/guard.ts": hook('tools: ["shell", "edit"], onError: "ignore"', "{ allow: true }"),
    "hooks/spy.ts": part("Hook", 'event: "UserPromptSubmit", run() {}'),
    "hooks/start.ts": withSettings(`mode: { type: "string", description: "M.", options: ["a"], default: "a" },
      token: { type: "string", description: "T.", required: true }, loud: { type: "boolean", description: "L." }`),
  });
  const { plugins, diagnostics } = await diff({ dir });
  expect(diagnostics).toEqual([]);
  expect(lines(plugins[0], false)).toMatchInlineSnapshot(`
    [
      "major: Removed the skill gone.",
      "major: Renamed the skill hello to greet.",
      "major: The arguments of the command ship are now (b), not (a, b).",
      "major: The command ship is no longer available in Codex, Copilot CLI.",
      "major: The tool find no longer accepts some input that it used to: limit is now required; query now has minLength 3.",
      "major: The setting mode no longer accepts "b".",
      "major: Added the required setting token, which every user must now set.",
      "minor: The tool list accepts more kinds of input than before.",
      "minor: Added the setting loud.",
      "patch: Changed the description of the skill kept.",
      "patch: Changed the text of the skill kept.",
      "patch: Added skills/kept/more.md.",
    ]
  `);
  expect(lines(plugins[0], true)).toMatchInlineSnapshot(`
    [
      "minor: The skill kept may now use Bash(git status) without asking.",
      "minor: The agent critic may now use shell.",
      "minor: The hook guard now also runs for edit.",
      "minor: The hook guard may now skip the user's approval.",
      "minor: The hook guard no longer denies when it fails.",
      "minor: The effect of the tool list changed from read-only to write.",
      "minor: Added the hook spy, which runs on UserPromptSubmit.",
      "minor: New code: the server docs.",
      "minor: New code: the shell commands in skill kept.",
      "minor: New code: skills/kept/go.sh.",
      "patch: Changed code: the hook guard.",
      "patch: Changed code: the hook start.",
      "patch: Changed code: the tools.",
    ]
  `);
  expect(plugins[0]).toMatchObject({ bump: "major", next: "2.0.0", versionFits: false, onlyHostpack: false });
});

describe("with a tool, whose server holds the version", () => {
  const make = async () => {
    const dir = makeRepository({
      "tools/ping.ts": part(
        "Tool",
        'description: "Pings.", effect: "read-only", run: () => text',
        'import text from "./_text.md";',
      ),
      "tools/_text.md": "pong",
    });
    expect(codesOf(await release({ dir }))).toEqual([]);
    return dir;
  };

  test("it sees through the version and the changelog, counts context, and writes each line of a changeset once", async () => {
    const dir = await make();
    writeFiles(dir, { "package.json": manifest("1.0.1"), "CHANGELOG.md": "## 1.0.1\n" });
    expect((await diff({ dir, changeset: true })).plugins).toMatchObject([
      { bump: "none", changes: [], changeset: undefined },
    ]);

    writeFiles(dir, { "skills/hello/SKILL.md": skill("Say hello.", "Greets. Use when the user says hello, or hi.") });
    const [patched] = (await diff({ dir, changeset: true })).plugins;
    expect(patched).toMatchObject({ bump: "patch", versionFits: true, changeset: undefined });
    // Codex shows the model a skill's name and not its description.
    expect(patched.context.map(({ host, before, after }) => `${host} ${after - before}`)).toEqual([
      "claude 7",
      "codex 0",
      "copilot 7",
    ]);

    writeFiles(dir, { "commands/a.md": "---\ndescription: Does a.\n---\nA." });
    const [{ changeset = "" }] = (await diff({ dir, changeset: true })).plugins;
    expect(fs.readFileSync(changeset, "utf8")).toBe(
      '---\n"kit": minor\n---\n\nAdded the command a.\n- Changed the description of the skill hello.\n',
    );
    expect((await diff({ dir, changeset: true })).plugins[0].changeset).toBeUndefined();
    writeFiles(dir, { "public/_b__x_.md": "x" });
    const [{ changeset: second = "" }] = (await diff({ dir, changeset: true })).plugins;
    expect(fs.readFileSync(second, "utf8")).toBe('---\n"kit": minor\n---\n\nAdded public/\\_b\\_\\_x\\_.md.\n');
  });

  test("it says when the only change comes from a newer hostpack", async () => {
    const dir = await make();
    const newer = tempFolder();
    for (const name of ["bin", "dist", "package.json"])
      fs.cpSync(path.join(REPOSITORY, "packages/hostpack", name), path.join(newer, name), { recursive: true });
    fs.symlinkSync(path.join(REPOSITORY, "node_modules"), path.join(newer, "node_modules"), "junction");
    const { version } = JSON.parse(read(newer, "package.json"));
    for (const file of fs.readdirSync(path.join(newer, "dist")).filter((name) => name.endsWith(".js")))
      writeFiles(newer, { [`dist/${file}`]: read(newer, `dist/${file}`).replaceAll(`"${version}"`, '"99.0.0"') });
    for (const file of fs.readdirSync(path.join(newer, "dist/shipped")).filter((name) => /^server-of-/.test(name)))
      fs.appendFileSync(path.join(newer, "dist/shipped", file), ";globalThis.newer=1;");
    const run = async () =>
      (await runProgram(process.execPath, [path.join(newer, "bin/hostpack.js"), "diff", dir])).stdout;

    expect(await run()).toMatch(
      /hostpack 99.0.0 in place of 0.1.0.*only change comes from a newer hostpack.*patch, to 1.0.1/s,
    );
    writeFiles(dir, { "tools/_text.md": "pang" });
    const both = await run();
    expect(both).toContain("Code that runs, and what it may see or do:\n  patch  Changed code: the tools.");
    expect(both).not.toContain("only change");
  });

  test("a newer hostpack that builds the same bytes is no change", async () => {
    const dir = await make();
    expect((await diff({ dir }, "99.0.0")).plugins[0]).toMatchObject({ bump: "none", onlyHostpack: false });
    expect(await hostpack(["diff", dir])).toMatchObject({ code: 0, stdout: "kit is unchanged since 1.0.0.\n" });
  });
});

test.each([
  ["1.2.3", "major", "major"],
  ["0.2.3", "major", "minor"],
  ["0.2.3", "minor", "minor"],
  ["2.0.0-beta.1", "major", "patch"],
] as const)("after %s a %s change needs a %s bump", (released, size, needed) => {
  expect(neededBump([change("changed", "patch", ""), change("changed", size, "")], released)).toBe(needed);
});

describe("schemas", () => {
  const schema = (a: z.ZodType, io: "input" | "output" = "input") => z.toJSONSchema(z.object({ a }), { io });
  const tree = (leaf: z.ZodType) => {
    const node: z.ZodType = z.object({ leaf, more: z.lazy(() => z.array(node)) });
    return node;
  };
  const [text, number] = [z.string(), z.number()];

  test.each<[string, z.ZodType, z.ZodType]>([
    ["a is now required", text.optional(), text],
    ["a now has maxLength 3", text.max(9), text.max(3)],
    ["a now has minimum 1", number.min(0), number.min(1)],
    ['a now has format "email"', text, z.email()],
    ["a no longer accepts number", number, z.int()],
    ["a no longer accepts null", text.nullable(), text],
    ["a no longer accepts number", z.union([text, number]), text],
    ['a no longer accepts "y"', z.enum(["x", "y"]), z.literal("x")],
    ['a now accepts only "x", "y"', text, z.enum(["x", "y"])],
    ["a.b is no longer accepted", z.object({ b: text.optional() }), z.object({})],
    ["a now refuses other keys", z.object({}), z.strictObject({})],
    ["a[] now has minLength 1", z.array(text), z.array(text.min(1))],
    ["a[1] now has minLength 1", z.tuple([text, text]), z.tuple([text, text.min(1)])],
    ["a.* now has minLength 1", z.record(text, text), z.record(text, text.min(1))],
    ["a.leaf now has minLength 1", tree(text), tree(text.min(1))],
  ])("%s, and the other way round nothing is lost", (clause, wide, narrow) => {
    expect(narrowings(schema(wide), schema(narrow))).toEqual([clause]);
    expect(narrowings(schema(narrow), schema(wide))).toEqual([]);
    expect(narrowings(schema(wide), schema(wide.describe("Other words.")))).toEqual([]);
  });

  test("an output may gain fields, and may not lose them", () => {
    const output = (shape: z.ZodRawShape) => schema(z.array(z.object(shape)), "output");
    expect(outputLosses(output({ b: text }), output({ b: text, c: text }))).toEqual([]);
    expect(outputLosses(output({ b: text, c: text, d: text }), output({ b: number, c: text.optional() }))).toEqual([
      "a[].b is no longer string",
      "a[].c may be absent",
      "a[].d is gone",
    ]);
  });
});

describe("the record of format 1, as the first hostpack wrote it", () => {
  // Never regenerate this fixture: it stands for the records in users' repositories.
  const fixture = JSON.parse(read(import.meta.dirname, "fixtures/format-1.json"));
  const record = JSON.stringify(fixture.record);
  const parse = (text: string) => () => parseRecord(Buffer.from(text), "kit.json");

  test("it verifies its box", async () => {
    const dir = tempFolder();
    writeFiles(dir, { "releases/records/kit.json": record });
    writeFiles(path.join(dir, "releases/claude/kit"), fixture.box);
    expect((await verify({ dir })).boxes[0]).toMatchObject({ box: "claude", differences: [] });
  });

  test("diff finds the same source unchanged, but for hostpack itself", async () => {
    const dir = makeRepository({ ...fixture.source, "releases/records/kit.json": record });
    writeFiles(dir, { "README.md": "New.\n" });
    const [plugin] = (await diff({ dir }, fixture.record.hostpack)).plugins;
    expect(plugin.changes.map(({ text }) => text)).toEqual(["Added README.md."]);
  });

  test("unknown fields are ignored; a newer format and a wrong hash are refused", () => {
    expect(parse(record.replace('"format":1', '"format":1,"later":true'))).not.toThrow();
    expect(parse('{ "format": 2, "hostpack": "3.0.0" }')).toThrow(
      "has format 2, and this hostpack reads up to 1. Update hostpack to 3.0.0",
    );
    expect(parse(record.replace('"644 ', '"755 '))).toThrow("does not fit its list of files");
    expect(parse("<<<<<<< HEAD")).toThrow("not JSON");
  });
});

test("a new inline command is code that runs, also in an indented fence", async () => {
  const dir = makeRepository();
  expect(codesOf(await release({ dir }))).toEqual([]);
  commit(dir, { "skills/hello/SKILL.md": skill("1. Look:\n   ```!\n   git status\n   ```") });
  expect(lines((await diff({ dir })).plugins[0], true)).toEqual([
    "minor: New code: the shell commands in skill hello.",
  ]);
});
