import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { hostpack, listFiles, tempFolder, writeFiles } from "../support/project";
import { CLAUDE_PLUGIN, json, manifest, original, skill } from "./support";

test("writes a whole project, reports each box, and runs none of the plugin's code", async () => {
  const cwd = tempFolder();
  const trap = `require("fs").writeFileSync(${JSON.stringify(path.join(cwd, "ran"))}, "");`;
  const from = original({
    ...CLAUDE_PLUGIN,
    "skills/plain/skill.ts": trap,
    "hooks/trap.ts": trap,
    "tools/trap.js": trap,
    "server/db.cjs": trap,
    "package.json": json({ scripts: { prepare: "node tools/trap.js" } }),
  });
  const { code, stdout } = await hostpack(["import", from, "new"], { cwd });
  expect(code).toBe(0);
  expect(stdout).toMatch(/claude +4 skills, 1 agent, 2 commands, 1 hook, 1 MCP server/);
  expect(listFiles(path.join(cwd, "new"))).toEqual(
    expect.arrayContaining(["hostpack.config.ts", "tsconfig.json", ".gitattributes", ".changeset/config.json"]),
  );
  const { scripts } = JSON.parse(fs.readFileSync(path.join(cwd, "new/package.json"), "utf8"));
  expect(scripts).toMatchObject({ build: "hostpack build", check: "hostpack check" });
  expect((await hostpack(["build", "new"], { cwd })).code).toBe(0);
  expect(fs.readdirSync(cwd)).toEqual(["new"]);
});

test.each([
  ["a folder with no plugin", { "notes.txt": "" }, "not-a-plugin"],
  ["a manifest that is not JSON", { ".claude-plugin/plugin.json": '{ "name": ' }, "json-invalid"],
  ["a source tree", { "hostpack.config.ts": "" }, "import-refused"],
])("refuses %s, and writes nothing", async (_name, files, code) => {
  const cwd = tempFolder();
  const run = await hostpack(["import", original(files), "new", "--json"], { cwd });
  expect([run.code, JSON.parse(run.stdout).diagnostics[0].code]).toEqual([1, code]);
  expect(fs.readdirSync(cwd)).toEqual([]);
});

test("refuses a folder that has content, and one inside the original", async () => {
  const [from, full] = [original({ "SKILL.md": skill("kit") }), tempFolder()];
  writeFiles(full, { "mine.txt": "mine" });
  for (const to of [full, path.join(from, "new")]) {
    expect(await hostpack(["import", from, to])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("import-refused"),
    });
  }
  expect([listFiles(full), listFiles(from)]).toEqual([["mine.txt"], ["SKILL.md"]]);
});

test("one broken plugin does not keep a marketplace's others out", async () => {
  const plugins = ["good", "bad"].map((name) => ({ name, source: `./${name}` }));
  const from = original({
    ".claude-plugin/marketplace.json": json({ name: "shop", owner: { name: "Team" }, plugins }),
    "good/.claude-plugin/plugin.json": manifest({ name: "good" }),
    "good/skills/a/SKILL.md": skill("a"),
    "bad/.claude-plugin/plugin.json": "{",
  });
  const run = await hostpack(["import", from, path.join(tempFolder(), "new"), "--json"]);
  expect(run.code).toBe(1);
  expect(JSON.parse(run.stdout)).toMatchObject({ ok: false, refused: ["bad"], plugins: [{ name: "good" }] });
});
