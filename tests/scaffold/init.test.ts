import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { defaultName } from "../../packages/hostpack/src/scaffold/answers";
import { markdownText } from "../../packages/hostpack/src/scaffold/render";
import { programFolder } from "../install/sandboxed";
import { factsOf, HOST_NAMES } from "../support/hosts";
import { CLI, hostpack, listFiles, tempFolder, writeFiles } from "../support/project";

const read = (...file: string[]) => fs.readFileSync(path.join(...file), "utf8");
const json = (...file: string[]) => JSON.parse(read(...file));
const init = (cwd: string, ...args: string[]) => hostpack(["init", "--no-install", ...args], { cwd });

test("with no terminal it asks nothing, even while its input stays open", async () => {
  const dir = path.join(tempFolder(), "Crème Brûlée");
  const child = spawn(process.execPath, [CLI, "init", dir, "--no-install"], { stdio: ["pipe", "ignore", "inherit"] });
  expect(await once(child, "exit")).toEqual([0, null]);
  expect(json(dir, "package.json")).toMatchObject({ name: "creme-brulee", version: "0.1.0", license: "MIT" });
  expect(fs.readdirSync(dir)).toEqual(
    expect.arrayContaining([".changeset", ".git", ".gitattributes", ".github", ".gitignore", "LICENSE", "README.md"]),
  );
  expect(read(dir, "README.md")).toMatch(
    /Copilot CLI 1\.0\.81 or later.*none of its hooks.*Cline CLI.*type `\/hooks`/s,
  );
});

test("--json lists exactly what was written, and next steps that a shell can take", async () => {
  const cwd = tempFolder();
  const result = JSON.parse((await init(cwd, "it's mine", "--json", "--package-manager", "pnpm")).stdout);
  const dir = path.join(cwd, "it's mine");
  expect(result).toMatchObject({ ok: true, dir, template: "basic", installed: false });
  expect(result.files.sort()).toEqual(listFiles(dir).filter((file) => !file.startsWith(".git/")));
  expect(result.next).toEqual(["cd 'it'\\''s mine'", "pnpm install", "pnpm test", "pnpm run build"]);
});

test("inside a repository it starts no other", async () => {
  const cwd = tempFolder();
  execFileSync("git", ["init", "--quiet"], { cwd });
  expect((await init(cwd, "kit")).code).toBe(0);
  expect(fs.existsSync(path.join(cwd, "kit/.git"))).toBe(false);
});

test.each([
  [["--template", "basics"], "--template takes basic, skills, guard, tools, marketplace"],
  [["--name", "My Kit"], 'such as "my-kit"'],
  [["--name", "../up"], 'such as "up"'],
  [["--name", "nul"], "Windows"],
  [["--name", "a".repeat(65)], "at most 64"],
  [["--description", " "], "must not be empty"],
  [["--author", "two\nlines"], "one line"],
  [["--package-manager", "yarn"], "takes npm, pnpm"],
  [["--host", "vim"], "--host takes claude, codex, copilot"],
  [["extra"], "one argument too many"],
])("%j is wrong usage, and writes nothing", async (args, message) => {
  const cwd = tempFolder();
  expect(await init(cwd, "kit", ...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(fs.readdirSync(cwd)).toEqual([]);
});

test.each(HOST_NAMES)("--host %s builds that box alone, and the README has its steps alone", async (host) => {
  const [dir, { box, title }] = [tempFolder(), factsOf(host)];
  await init(dir, "--template", "guard", "--name", "kit", "--host", host, "--host", host);
  const { plugins } = JSON.parse((await hostpack(["build", dir, "--json"])).stdout);
  expect(plugins[0].boxes.map(({ name }) => name)).toEqual([box]);
  const later = host === "opencode" ? ["### OpenCode 2"] : [];
  expect(read(dir, "README.md").match(/^### .*/gm)).toEqual([`### ${title}`, ...later, "### Requirements"]);
});

test("a marketplace's plugins all get the chosen hosts, and so does one that is added", async () => {
  const dir = tempFolder();
  await init(dir, "--template", "marketplace", "--host", "cursor,claude");
  await hostpack(["add", "plugin", "third", "--template", "guard"], { cwd: dir });
  for (const plugin of ["branch-guard", "pull-requests", "third"])
    expect(read(dir, "plugins", plugin, "hostpack.config.ts")).toMatch(
      /"hostpack\/cursor".*boxes: \["claude", cursor\]/s,
    );
});

describe("a used folder", () => {
  test.each([
    [[], "This folder is not empty: it holds used"],
    [["used"], "used is not empty: it holds README.md"],
    [["used/README.md"], "is not a folder"],
    [["used/README.md/kit"], "cannot be written"],
  ])("%j is refused and left as it was", async (args, message) => {
    const cwd = tempFolder();
    writeFiles(cwd, { "used/README.md": "mine" });
    expect(await init(cwd, ...args, "--yes")).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
    expect(listFiles(cwd)).toEqual(["used/README.md"]);
    expect(read(cwd, "used/README.md")).toBe("mine");
  });

  test("a fresh clone of an empty repository is not one", async () => {
    const cwd = tempFolder();
    execFileSync("git", ["init", "--quiet"], { cwd });
    expect((await init(cwd)).stdout).toContain("Created");
  });
});

test.each([
  [{ npm: "process.exit(1)" }, '"npm install" failed'],
  [{}, "npm could not be started"],
])("a failed install keeps the project, and says how to go on", async (scripts, message) => {
  const cwd = tempFolder();
  const { code, stderr } = await hostpack(["init", "kit"], { cwd, env: { PATH: programFolder({}, scripts) } });
  expect(code).toBe(1);
  expect(stderr).toContain(message);
  expect(stderr).toContain('Run "npm install" there');
  expect(json(cwd, "kit/package.json").author).toBe("The kit authors");
});

describe("what the user typed stays text", () => {
  const description = 'Zoë\'s "R&D" <b>kit</b> `${process.exit(1)}` {{name}} $& \\n */ 日本語';
  const author = 'José "JJ" O\'Neil & Sons \\';

  test("in a plugin's JSON, TypeScript, Markdown and boxes", async () => {
    const dir = tempFolder();
    await init(dir, "--template", "guard", "--name", "kit", "--description", description, "--author", author);
    expect(json(dir, "package.json").author).toBe(author);
    expect(read(dir, "LICENSE")).toContain(` ${author}\n`);
    expect(read(dir, "README.md").split("\n")[2]).toBe(
      'Zoë\'s "R&D" \\<b>kit\\</b> \\`\\${process.exit(1)}\\` {{name}} \\$& \\\\n \\*/ 日本語',
    );
    expect((await hostpack(["build", dir])).code).toBe(0);
    const manifest = json(dir, "dist/claude/kit/.claude-plugin/plugin.json");
    expect(manifest).toMatchObject({ description, author: { name: author } });
  });

  test("in a marketplace's catalogue", async () => {
    const dir = tempFolder();
    await init(dir, "--template", "marketplace", "--description", description, "--author", author);
    expect((await hostpack(["build", dir])).code).toBe(0);
    expect(json(dir, "dist/.claude-plugin/marketplace.json").owner).toEqual({ name: author });
    expect(read(dir, "dist/.claude-plugin/marketplace.json")).toContain(JSON.stringify(description));
  });

  test.each([
    ["# Not a heading", "\\# Not a heading"],
    ["1. Not a list", "1\\. Not a list"],
    ["[no](link) &amp; _no_ stress", "\\[no\\](link) \\&amp; \\_no\\_ stress"],
    ["a < b & snake_case, 1.5", "a < b & snake_case, 1.5"],
  ])("%s in Markdown", (text, markdown) => expect(markdownText(text)).toBe(markdown));
});

test.each([
  ["My_Cool Plugin!", "my-cool-plugin"],
  ["claude-helper", "helper"],
  ["日本語", "my-plugin"],
  ["con", "my-plugin"],
  [`${"a".repeat(63)}-b`, "a".repeat(63)],
])("the folder %s gives the name %s", (folder, name) => expect(defaultName(folder)).toBe(name));

test("a name that a host reserves gets a warning", async () => {
  const { code, stderr } = await init(tempFolder(), "--name", "claude-helper");
  expect([code, stderr]).toEqual([0, expect.stringContaining("plugin-name-reserved")]);
});
