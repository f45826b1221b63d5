import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { type BuildPlan, planBuild } from "../../packages/compiler/src";
import { type TeamOptions, team } from "../../packages/release/src";
import { formatOf } from "../../packages/release/src/team/formats";
import { configForAll } from "../support/hosts";
import { type Files, hostpack, tempFolder } from "../support/project";
import { codesOf, git, initRepository, makeRepository, read, readJson, release, serveGit, stateOf } from "./support";

const URL = "https://git.example.invalid/team/kit.git";
const [CLAUDE, CODEX, COPILOT] = [".claude/settings.json", ".codex/config.toml", ".github/copilot/settings.json"];
let dir: string;
let plan: BuildPlan;

beforeAll(async () => {
  dir = makeRepository(configForAll());
  git(dir, "remote", "add", "origin", URL.replace("//", "//user:SECRET@"));
  await release({ dir });
  plan = await planBuild({ dir });
});

const appWith = (files: Files = {}) => initRepository({ "README.md": "An app.\n", ...files });
const run = (repository: string, options: Partial<TeamOptions> = {}) => team(plan, { repository, ...options });

test("it writes each host's settings from the plugin's own remote, and prints what is left to do", async () => {
  const app = appWith();
  const before = stateOf(app);
  const dry = await hostpack(["team", app, "--dry-run"], { cwd: dir });
  expect(dry.stdout).toContain(`${CLAUDE}: created`);
  expect(stateOf(app)).toEqual(before);

  const { code, stdout, stderr } = await hostpack(["team", app], { cwd: dir });
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  expect(stdout).toMatch(/In Claude Code:\n.*trust the folder/);
  expect(stdout).toContain(`gemini extensions install ${URL} --ref gemini/kit`);
  expect(stdout).toMatch(/In Cursor:\n.*team marketplace/);
  expect(readJson(app, CLAUDE)).toEqual({
    extraKnownMarketplaces: { kit: { source: { source: "git", url: URL } } },
    enabledPlugins: { "kit@kit": true },
  });
  expect(stdout + JSON.stringify(stateOf(app))).not.toContain("SECRET");

  await run(app, { remove: true });
  expect(fs.readdirSync(app).sort()).toEqual([".git", "README.md"]);
});

const OWN_JSON = '{\n\t// Ours.\n\t"z": [1,2 ,  3], /* kept */\n\t"enabledPlugins": {\n\t\t"a@b": true // why\n\t}\n}';
const OWN_TOML =
  '# Ours.\nmodel   = "x" # why\nbig = 9007199254740993\n\n[plugins."a@b"]\nenabled = true\n\n[z]\na = [ 1,2 ]\n';

test.each([
  [CLAUDE, OWN_JSON],
  [CLAUDE, `\uFEFF${OWN_JSON.replaceAll("\n", "\r\n")}\r\n`],
  [CLAUDE, "{}"],
  [CLAUDE, '{"enabledPlugins":{},"model":"x"}\n'],
  [CLAUDE, "// Nothing yet.\n"],
  ["opencode.jsonc", '{\n  "plugin": [\n    "other", // theirs\n  ],\n}\n'],
  [".pi/settings.json", '{ "packages": ["npm:other", { "source": "./here" }] }\n'],
  [CODEX, OWN_TOML],
  [CODEX, `\uFEFF${OWN_TOML.replaceAll("\n", "\r\n")}`],
  [CODEX, 'model = "x"'],
  [CODEX, "plugins = {}\n"],
  [CODEX, "[features]\nplugins = true\n\n# The end.\n\n"],
  [CODEX, "# Nothing yet.\n"],
  [CODEX, 'plugins = { "a@b" = { enabled = true } }\n'],
  [CODEX, 'plugins."a@b".enabled = true\n'],
  [CODEX, "[plugins]\n# None yet.\n\n[z]\na = 1\n"],
])("%s keeps its bytes, a second run changes nothing, and --remove restores it: %j", async (file, text) => {
  const app = appWith({ [file]: text });
  expect(codesOf(await run(app))).toEqual([]);
  const edited = read(app, file);
  expect(
    JSON.stringify(formatOf(file).read(edited.replace("\uFEFF", ""), file), (_, v) => (typeof v === "bigint" ? 0 : v)),
  ).toContain(URL);
  // Every character of the old text is still there, in order.
  expect([...edited].reduce((at, letter) => at + Number(letter === text[at]), 0)).toBe(text.length);
  if (text.includes("\r")) expect(edited).not.toMatch(/[^\r]\n/);

  const state = stateOf(app);
  await run(app);
  expect(stateOf(app)).toEqual(state);
  await run(app, { remove: true });
  expect(read(app, file)).toBe(text);
  expect(git(app, "status", "--porcelain")).toBe("");
});

test("removing undoes adding in any layout of JSON", () => {
  const { add, remove } = formatOf(CLAUDE);
  const table = fc.dictionary(fc.constantFrom("a", "b", "c"), fc.jsonValue({ maxDepth: 2 }));
  const settings = fc.record({ before: table, section: table, after: table }, { requiredKeys: [] });
  fc.assert(
    fc.property(settings, fc.constantFrom("", "  ", "\t"), fc.constantFrom("\n", "\r\n"), (value, indent, end) => {
      const text = `${JSON.stringify(value, null, indent)}\n`.replaceAll("\n", end);
      const added = add(text, "section", "kit", { on: true });
      expect(JSON.parse(added).section.kit).toEqual({ on: true });
      expect(remove(added, "section", "kit")).toBe(text);
    }),
  );
});

test.each([
  [CLAUDE, '{ "a": 1 "b": 2 }', "json-invalid"],
  [CLAUDE, "[]", "settings-invalid"],
  [CLAUDE, '{ "enabledPlugins": [] }', "settings-invalid"],
  [CLAUDE, Buffer.from("\uFEFF{}", "utf16le"), "settings-invalid"],
  [CODEX, "[plugins\n", "settings-invalid"],
  [CLAUDE, '{ "enabledPlugins": { "kit@kit": false } }', "settings-conflict"],
  [CODEX, '[marketplaces.kit]\nsource = "https://git.example.invalid/other.git"\n', "settings-conflict"],
])("%s is left alone and named, and the other hosts go on: %j", async (file, text, code) => {
  const app = appWith({ [file]: text });
  const { ok, diagnostics } = await run(app);
  expect({ ok, diagnostics }).toMatchObject({ ok: false, diagnostics: [{ code, file }] });
  expect(fs.readFileSync(path.join(app, file))).toEqual(Buffer.from(text));
  expect(read(app, COPILOT)).toContain(URL);
});

test("a pin, and a marketplace that another plugin needs, both stay", async () => {
  const marketplaces = {
    kit: { source: { source: "git", url: "git@git.example.invalid:team/kit", ref: "kit--v1.0.0" } },
  };
  const text = JSON.stringify({ extraKnownMarketplaces: marketplaces, enabledPlugins: { "other@kit": true } });
  const app = appWith({ [CLAUDE]: text });
  await run(app, { hosts: ["claude"] });
  expect(readJson(app, CLAUDE).extraKnownMarketplaces).toEqual(marketplaces);
  await run(app, { remove: true });
  expect(read(app, CLAUDE)).toBe(text);
});

test("it warns of settings that git ignores or that a host would not read", async () => {
  const { ok, diagnostics } = await run(
    appWith({ ".gitignore": ".codex\n", [CLAUDE]: OWN_JSON, [COPILOT]: "\uFEFF{}" }),
  );
  expect(ok).toBe(true);
  expect(diagnostics.map(({ file, message }) => `${file}: ${message}`)).toEqual([
    expect.stringMatching(/claude.*has comments/),
    expect.stringMatching(/codex.*Git ignores/),
    expect.stringMatching(/copilot.*byte-order mark/),
  ]);
});

test("it writes through no link that leaves the repository", async () => {
  const [app, outside] = [appWith(), tempFolder()];
  fs.symlinkSync(outside, path.join(app, ".claude"), "junction");
  expect(codesOf(await run(app))).toEqual(["settings-invalid"]);
  expect(fs.readdirSync(outside)).toEqual([]);
});

describe("the source", () => {
  test("--from takes the name of that marketplace", async () => {
    const { url } = await serveGit("team/library");
    const catalogue = JSON.stringify({ name: "library", owner: { name: "Team" }, plugins: [] });
    const to = initRepository({ ".claude-plugin/marketplace.json": catalogue });
    git(to, "remote", "add", "origin", url);
    expect(await release({ dir, to, push: true })).toMatchObject({ pushed: true });
    const app = appWith();
    expect((await run(app, { from: url })).diagnostics).toEqual([]);
    expect(readJson(app, CLAUDE).enabledPlugins).toEqual({ "kit@library": true });
    await run(app, { from: url, remove: true });
    expect(git(app, "status", "--porcelain")).toBe("");
  });

  test("a folder is refused, and so is a plugin without a remote", async () => {
    const app = appWith();
    await expect(run(app, { from: dir })).rejects.toThrow("is not a git URL");
    await expect(run(path.join(app, "typo"))).rejects.toThrow("is not a folder");
    const { code, stderr } = await hostpack(["team", app], { cwd: makeRepository() });
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining("--from URL") });
    expect(git(app, "status", "--porcelain")).toBe("");
  });
});

test("a marketplace enables every plugin, and Pi, which keeps one from a repository, says so", async () => {
  const member = (name: string): Files => ({
    [`plugins/${name}/package.json`]: JSON.stringify({ name, version: "1.0.0", type: "module" }),
    [`plugins/${name}/hostpack.config.ts`]: configForAll()["hostpack.config.ts"].replace('"kit"', `"${name}"`),
    [`plugins/${name}/skills/hello/SKILL.md`]: read(dir, "skills/hello/SKILL.md"),
  });
  const source = makeRepository({
    "skills/hello/SKILL.md": null,
    "hostpack.config.ts": `import { defineMarketplace } from "hostpack";
      export default defineMarketplace({ name: "shelf", description: "Ours.", owner: { name: "Team" }, plugins: ["plugins/*"] });`,
    ...member("one"),
    ...member("two"),
  });
  git(source, "remote", "add", "origin", URL);
  const [app, whole] = [appWith(), await planBuild({ dir: source })];
  expect(codesOf(await team(whole, { repository: app }), "warning")).toEqual(["record-missing", "settings-conflict"]);
  expect(readJson(app, CLAUDE).enabledPlugins).toEqual({ "one@shelf": true, "two@shelf": true });
  await team(whole, { repository: app, plugin: ["one"], remove: true });
  expect(read(app, CODEX)).toMatch(/^\[marketplaces.shelf\][^[]+\[plugins."two@shelf"\][^[]+$/);
});
