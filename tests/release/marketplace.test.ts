import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { build, planBuild } from "../../packages/compiler/src";
import { config, type Files, listFiles, makeProject, part, writeFiles } from "../support/project";
import { codesOf, commit, diff, git, initRepository, manifest, read, readJson, release, skill } from "./support";

const root = (plugins = '"plugins/*"', name = "shop") => `import { defineMarketplace } from "hostpack";
export default defineMarketplace({ name: "${name}", owner: "Ada <ada@example.invalid>",
  plugins: [${plugins}] });`;

function member(name: string, version: string, options = ""): Files {
  return {
    [`plugins/${name}/package.json`]: manifest(version, `@shop/${name}`),
    [`plugins/${name}/hostpack.config.ts`]: config(options).replace("kit", name),
    [`plugins/${name}/tools/${name}.ts`]: part(
      "Tool",
      'description: "Says a word.", effect: "read-only", run: () => word',
      'import { word } from "../../../shared/word";',
    ),
  };
}

const makeShop = (files: Files = {}) =>
  makeProject({
    ".gitignore": "node_modules\ndist\n",
    "package.json": '{ "private": true }',
    "hostpack.config.ts": root(),
    "shared/word.ts": 'export const word = "SHARED-WORD";',
    ...member("one", "1.0.0"),
    ...member("two", "2.3.4", 'boxes: ["claude"]'),
    ...files,
  });

describe("building", () => {
  test("each plugin keeps its version and boxes, has the shared code, and is the same as when built alone", async () => {
    const dir = makeShop({
      "shared/style.md": "House style.\n",
      "plugins/one/skills/a/SKILL.md": skill("A."),
      "tools/deploy.ts": "import 'nothing';",
    });
    fs.symlinkSync("../../../../shared/style.md", path.join(dir, "plugins/one/skills/a/style.md"));
    const { out, diagnostics } = await build({ dir });
    expect(diagnostics.filter(({ severity }) => severity !== "note")).toEqual([]);
    expect(readJson(out, ".claude-plugin/marketplace.json")).toMatchObject({
      name: "shop",
      owner: { name: "Ada", email: "ada@example.invalid" },
      plugins: [
        { name: "one", version: "1.0.0", source: "./claude/one" },
        { name: "two", version: "2.3.4", source: "./claude/two" },
      ],
    });
    expect(readJson(out, ".agents/plugins/marketplace.json").plugins).toMatchObject([{ name: "one" }]);
    for (const name of ["one", "two"]) expect(read(out, `claude/${name}/server/tools.cjs`)).toContain("SHARED-WORD");
    expect(read(out, "codex/one/skills/a/style.md")).toBe("House style.\n");

    const alone = await build({ dir: path.join(dir, "plugins/one") });
    const contents = (dist: string) =>
      listFiles(`${dist}/claude/one`).map((file) => [file, read(`${dist}/claude/one`, file)]);
    expect(contents(alone.out)).toEqual(contents(out));
  });

  test("one run reports every plugin's faults, with paths from the root, and a shared file's once", async () => {
    const dir = makeShop({
      "shared/word.ts": "export const word = ;",
      "plugins/two/package.json": "{}",
      "plugins/copy/package.json": manifest("1.0.0"),
      "plugins/copy/hostpack.config.ts": config().replace("kit", "one"),
      "plugins/nested/package.json": manifest("1.0.0"),
      "plugins/nested/hostpack.config.ts": root(),
    });
    const { diagnostics } = await build({ dir });
    expect(
      diagnostics.filter(({ severity }) => severity === "error").map(({ file, code }) => `${file} ${code}`),
    ).toEqual([
      expect.stringMatching(/^plugins\/nested\/hostpack.config.ts /),
      "plugins/one/hostpack.config.ts name-duplicate",
      "plugins/two/package.json package-invalid",
      "shared/word.ts syntax-error",
    ]);
    expect(fs.existsSync(path.join(dir, "dist"))).toBe(false);
  });

  test.each([
    ['"./plugins/*/", "!./plugins/two/"', ["one"], []],
    ['"plugins\\\\two", "plugins/two"', ["two"], []],
    ['"plugin/*"', [], ["workspace-empty"]],
    ['"!plugins/two"', [], ["workspace-empty"]],
    ['"../*"', [], ["workspace-empty"]],
  ])("plugins: [%s]", async (patterns, names, codes) => {
    const plan = await planBuild({ dir: makeShop({ "hostpack.config.ts": root(patterns) }) });
    expect([plan.plugins.map(({ plugin }) => plugin.name), codesOf(plan)]).toEqual([names, codes]);
    if (codes.length) expect(plan.diagnostics[0]).toMatchObject({ file: "hostpack.config.ts", line: 3 });
  });

  test("what was meant to ship and is in no plugin is reported", async () => {
    const dir = makeShop({
      "skills/lost/SKILL.md": skill("Lost."),
      "plugins/three/hostpak.config.ts": config(),
      "plugins/four/skills/a/SKILL.md": skill("A."),
      "plugins/library/index.ts": "",
    });
    const { diagnostics } = await planBuild({ dir });
    expect(diagnostics.filter(({ code }) => code === "file-ignored").map(({ file }) => file)).toEqual([
      "plugins/four",
      "plugins/three",
      "skills/lost/SKILL.md",
    ]);
  });
});

test("plugins are released together or alone, and an unchanged neighbour is untouched", async () => {
  const dir = initRepository({}, makeShop());
  expect((await release({ dir: path.join(dir, "plugins/one") })).diagnostics).toMatchObject([
    { code: "repository-unfit", fix: `In ${dir}, run: hostpack release --plugin one` },
  ]);
  const first = await release({ dir });
  expect([codesOf(first), git(dir, "tag", "--points-at")]).toEqual([[], "one--v1.0.0\ntwo--v2.3.4"]);

  commit(dir, { "shared/word.ts": 'export const word = "OTHER-WORD";' });
  const { plugins } = await diff({ dir, changeset: true });
  expect(plugins.map(({ changeset = "" }) => fs.readFileSync(changeset, "utf8"))).toEqual(
    ["one", "two"].map((name) => `---\n"@shop/${name}": patch\n---\n\nChanged code: the tools.\n`),
  );
  commit(dir, { ".changeset": null, "plugins/one/package.json": manifest("1.0.1") });
  expect((await release({ dir })).diagnostics[0]).toMatchObject({
    code: "version-reused",
    file: "plugins/two/package.json",
  });

  const neighbour = path.join(dir, "releases/claude/two/server/tools.cjs");
  const { mtimeMs } = fs.statSync(neighbour);
  commit(dir, { "plugins/two/hooks/broken.ts": "export default (" });
  expect(codesOf(await release({ dir, plugin: "one" }))).toEqual([]);
  expect(git(dir, "tag", "--points-at")).toBe("one--v1.0.1");
  expect(git(dir, "diff", "HEAD^")).not.toMatch(/^[+-].*\btwo\b/m);
  expect(fs.statSync(neighbour).mtimeMs).toBe(mtimeMs);

  writeFiles(dir, { "hostpack.config.ts": root(undefined, "store").replace("Ada <", "Bea <") });
  commit(dir, { "plugins/two/hooks": null, "plugins/two/package.json": manifest("2.3.5") });
  const last = await release({ dir });
  expect(last.plugins.map(({ changed }) => changed)).toEqual([false, true]);
  expect(last.files.written.join()).not.toContain("one");
  expect(codesOf(last, "warning")).toContain("marketplace-renamed");
  expect(readJson(dir, ".claude-plugin/marketplace.json").name).toBe("shop");
});
