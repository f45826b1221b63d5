import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { build } from "../../packages/compiler/src/build";
import { CLI, config, hostpack, listFiles, makeProject, part, tempFolder, writeFiles } from "../support/project";
import { startDev } from "./dev-session";

const skill = (body: string) => `---\ndescription: Says a word. Use when asked for it.\n---\n${body}\n`;
const codeSkill = (body: string, before = "") => part("Skill", `description: "Use when asked.", body: ${body}`, before);
const guard = (before: string) => part("Hook", 'event: "PreToolUse", run: () => ({ deny: word })', before);

function reader(dist: string) {
  return (file: string) => (fs.existsSync(path.join(dist, file)) ? fs.readFileSync(path.join(dist, file), "utf8") : "");
}

async function expectSameAsColdBuild(dir: string) {
  const { out } = await build({ dir, out: path.join(tempFolder(), "cold") });
  const contents = (folder: string) => listFiles(folder).map((file) => [file, reader(folder)(file)]);
  expect(contents(path.join(dir, "dist"))).toEqual(contents(out));
}

test("every kind of edit reaches dist/, which ends as a cold build would make it", async () => {
  const root = tempFolder();
  writeFiles(root, {
    "pnpm-workspace.yaml": "packages: [kit]",
    "shared/word.ts": 'export const word = "shared-1";',
    "shared/linked.md": "linked-1",
  });
  const dir = makeProject(
    {
      "skills/plain/SKILL.md": skill("plain-1"),
      "skills/coded/skill.ts": codeSkill(
        "word + local",
        'import { word } from "../../../shared/word"; import { local } from "../../lib/local";',
      ),
      "skills/templated/SKILL.md.hbs": skill("{{> tail}}"),
      "partials/tail.hbs": "tail-1",
      "lib/local/index.ts": 'export const local = "local-1";',
      "hooks/guard.ts": guard('import { word } from "../../shared/word.js";'),
    },
    path.join(root, "kit"),
  );
  fs.symlinkSync("../../../shared/linked.md", path.join(dir, "skills/plain/linked.md"));
  const read = reader(path.join(dir, "dist/claude/kit"));
  const dev = startDev(dir);
  const reaches = (file: string, text: string) => dev.next(({ ok }) => ok && read(file).includes(text));
  const saveByRenaming = (file: string, text: string) => {
    fs.writeFileSync(path.join(dir, `${file}.tmp.1`), text);
    fs.renameSync(path.join(dir, `${file}.tmp.1`), path.join(dir, file));
  };

  const first = await dev.next();
  expect(first).toMatchObject({ ok: true, trigger: [], changed: [{ name: "kit", version: "1.0.0" }] });
  expect(first.pickUp).toEqual([
    { host: "claude", how: "run /reload-plugins, or start a new session" },
    { host: "codex", how: "run hostpack install --host codex, then start a new session, and approve its hooks" },
    { host: "copilot", how: "start a new session" },
  ]);

  for (const text of ["plain-2", "plain-3"]) {
    saveByRenaming("skills/plain/SKILL.md", skill(text));
    expect((await reaches("skills/plain/SKILL.md", text)).trigger).toContain("skills/plain/SKILL.md");
  }
  for (const text of ["shared-2", "shared-3"]) {
    saveByRenaming("../shared/word.ts", `export const word = "${text}";`);
    await reaches("skills/coded/SKILL.md", text);
    expect(read("hooks/guard.cjs")).toContain(text);
  }
  writeFiles(root, { "shared/linked.md": "linked-2" });
  await reaches("skills/plain/linked.md", "linked-2");
  writeFiles(dir, { "partials/tail.hbs": "tail-2" });
  await reaches("skills/templated/SKILL.md", "tail-2");
  writeFiles(dir, { "package.json": '{ "version": "1.1.0", "type": "module" }' });
  await reaches(".claude-plugin/plugin.json", "1.1.0");
  // It takes the import away from lib/local/index.ts, though no imported file has changed.
  writeFiles(dir, { "lib/local.ts": 'export const local = "local-2";' });
  await reaches("skills/coded/SKILL.md", "local-2");

  writeFiles(dir, { "commands/deep/er/ship.md": skill("ship-1"), "skills/new/SKILL.md": skill("new-1") });
  await reaches("skills/new/SKILL.md", "new-1");
  fs.rmSync(path.join(dir, "skills/new"), { recursive: true });
  writeFiles(dir, { "skills/new/SKILL.md": skill("new-2") });
  await reaches("skills/new/SKILL.md", "new-2");
  // The folder is a new one under the old name, as after a switch of branches.
  writeFiles(dir, { "skills/new/added.md": "added-1" });
  await reaches("skills/new/added.md", "added-1");
  fs.renameSync(path.join(dir, "skills/new"), path.join(dir, "skills/moved"));
  await reaches("skills/moved/SKILL.md", "new-2");
  writeFiles(dir, { "skills/moved/SKILL.md": skill("new-3") });
  await reaches("skills/moved/SKILL.md", "new-3");
  fs.rmSync(path.join(dir, "commands"), { recursive: true });
  await dev.next(() => !fs.existsSync(path.join(dir, "dist/claude/kit/commands")));

  fs.rmSync(path.join(root, "shared"), { recursive: true });
  await dev.next(({ ok }) => !ok);
  writeFiles(root, { "shared/word.ts": 'export const word = "shared-4";', "shared/linked.md": "linked-3" });
  await reaches("hooks/guard.cjs", "shared-4");

  writeFiles(dir, { "native/codex/note.txt": "only here" });
  const one = await dev.next(({ changed }) => changed[0]?.boxes.join() === "codex");
  expect(one.pickUp.map(({ host }) => host)).toEqual(["codex"]);

  fs.symlinkSync(root, path.join(dir, "up"), "junction");
  fs.rmSync(path.join(dir, "dist"), { recursive: true });
  await reaches("skills/plain/SKILL.md", "plain-3");
  expect(await dev.stop()).toEqual({ code: 0, stderr: "" });
  await expectSameAsColdBuild(dir);
});

test("an error keeps the last good build, and is mended wherever its cause lies", async () => {
  const root = tempFolder();
  const dir = makeProject({ "skills/a/skill.ts": codeSkill('"good-1"') }, path.join(root, "kit"));
  const read = reader(path.join(dir, "dist/claude/kit"));
  const dev = startDev(dir);
  const fails = (code: string) => dev.next(({ ok, diagnostics }) => !ok && diagnostics[0]?.code === code);
  await dev.next();

  writeFiles(dir, { "skills/a/skill.ts": "export default {{" });
  expect(await fails("syntax-error")).toMatchObject({ pickUp: [], diagnostics: [{ file: "skills/a/skill.ts" }] });
  writeFiles(dir, { "skills/a/skill.ts": codeSkill("word", 'import { word } from "../../../not/yet/word";') });
  await fails("import-failed");
  writeFiles(root, { "not/yet/word.ts": 'export const other = "";' });
  await dev.next(({ diagnostics }) => diagnostics[0]?.message.includes("No matching export"));
  fs.rmSync(path.join(dir, "hostpack.config.ts"));
  await fails("config-missing");
  expect(read("skills/a/SKILL.md")).toContain("good-1");

  writeFiles(root, { "not/yet/word.ts": 'export const word = "good-2";', "kit/hostpack.config.ts": config() });
  await dev.next(({ ok }) => ok);
  expect(read("skills/a/SKILL.md")).toContain("good-2");
});

test("it sees what a module reads by itself, and does not loop on what a build or its report writes", async () => {
  const counter = path.join(tempFolder(), "evaluations");
  const before = `import fs from "node:fs"; fs.appendFileSync(${JSON.stringify(counter)}, ".");
    fs.writeFileSync("stamp.txt", String(Math.random())); fs.writeFileSync("public/made.txt", "the same");`;
  const dir = makeProject({
    "skills/a/skill.ts": codeSkill('fs.readFileSync("data/body.txt", "utf8")', before),
    "data/body.txt": "read-1",
    "public/made.txt": "",
  });
  const log = fs.openSync(path.join(dir, "report.txt"), "a");
  const child = spawn(process.execPath, [CLI, "dev", "--out", "build/here"], { cwd: dir, stdio: ["ignore", log, log] });
  onTestFinished(() => void child.kill("SIGKILL"));
  const read = reader(dir);
  const eventually = (file: string, text: string) => vi.waitFor(() => expect(read(file)).toContain(text), 60_000);

  await eventually("report.txt", "Watching for changes");
  expect(read("report.txt")).toMatch(/^Built kit 1\.0\.0 in \d+ ms\.\n {2}Claude Code {2}run \/reload-plugins/);
  writeFiles(dir, { "data/body.txt": "read-2" });
  await eventually("build/here/claude/kit/skills/a/SKILL.md", "read-2");

  const evaluations = () => fs.statSync(counter).size;
  for (let seen = 0; seen !== evaluations(); await sleep(4000)) {
    seen = evaluations();
    expect(seen).toBeLessThan(10);
  }
  child.kill("SIGTERM");
  expect(await once(child, "close")).toEqual([0, null]);
});

test("at a marketplace's root it sees new plugins, and --plugin narrows the report", async () => {
  const plugin = (name: string) => ({
    [`plugins/${name}/package.json`]: '{ "version": "1.0.0" }',
    [`plugins/${name}/hostpack.config.ts`]: config().replace('"kit"', `"${name}"`),
    [`plugins/${name}/skills/${name}/SKILL.md`]: skill(`${name}-1`),
  });
  const dir = makeProject({
    "hostpack.config.ts": `import { defineMarketplace } from "hostpack";
      export default defineMarketplace({ name: "team", owner: "Team", plugins: ["plugins/*"] });`,
    ...plugin("one"),
  });
  const read = reader(path.join(dir, "dist/codex"));
  const dev = startDev(dir, ["--plugin", "one", "--host", "copilot"]);
  await dev.next();
  writeFiles(dir, plugin("two"));
  expect(await dev.next(() => read("two/skills/two/SKILL.md"))).toMatchObject({ changed: [], pickUp: [] });
  writeFiles(dir, { "plugins/one/skills/one/SKILL.md": skill("one-2") });
  expect(await dev.next(({ changed }) => changed.length)).toMatchObject({
    changed: [{ name: "one" }],
    pickUp: [{ host: "copilot" }],
  });
  await dev.stop();
  await expectSameAsColdBuild(dir);

  const wrong = await hostpack(["dev", "--plugin", "twoo"], { cwd: dir });
  expect(wrong).toMatchObject({ code: 2, stderr: expect.stringContaining('"two"') });
});

test("where there is no plugin it ends at once", async () => {
  for (const dir of [tempFolder(), path.join(tempFolder(), "absent")]) {
    const { code, stdout } = await hostpack(["dev", dir, "--json"]);
    expect(code).toBe(1);
    expect(
      stdout
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line).diagnostics[0].code),
    ).toEqual(["config-missing"]);
  }
});
