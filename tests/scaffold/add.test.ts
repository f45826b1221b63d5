import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { EVENT_RESULTS } from "../../packages/core/src";
import { addPart } from "../../packages/hostpack/src/scaffold/add";
import { hostpack, listFiles, makeProject, REPOSITORY, runProgram, tempFolder, writeFiles } from "../support/project";

const read = (...file: string[]) => fs.readFileSync(path.join(...file), "utf8");
const add = (cwd: string, ...args: string[]) => hostpack(["add", ...args], { cwd });

/** A new project, with the checkout's packages in place of an install. */
async function scaffold(...args: string[]) {
  const dir = tempFolder();
  await hostpack(["init", dir, "--no-install", ...args]);
  fs.mkdirSync(path.join(dir, "node_modules"));
  const links = {
    hostpack: "packages/hostpack",
    zod: "node_modules/zod",
    vitest: "node_modules/vitest",
    "@types": "node_modules/@types",
  };
  for (const [name, target] of Object.entries(links))
    fs.symlinkSync(path.join(REPOSITORY, target), path.join(dir, "node_modules", name), "junction");
  return dir;
}

test("every kind of part builds and type-checks, with its description as it was typed", async () => {
  const dir = await scaffold("--name", "kit");
  const description = 'Use for Zoë\'s "R&D": `${1}` {{name}} # \\n, when a < b';
  for (const kind of ["skill", "agent", "command", "tool", "resource"])
    expect((await add(dir, kind, `new-${kind}`, "--description", description)).code).toBe(0);
  expect((await add(dir, "bin", "new-bin")).stdout).toBe("Wrote bin/new-bin.ts\n");
  expect((await add(path.join(dir, "skills/hello"), "hook", "new-hook")).stdout).toBe(
    "Wrote ../../hooks/new-hook.ts\n",
  );

  expect(await hostpack(["build", dir])).toMatchObject({ code: 0 });
  for (const file of ["skills/new-skill/SKILL.md", "agents/new-agent.md", "commands/new-command.md"])
    expect(parse(read(dir, "dist/claude/kit", file).split("---\n")[1]).description).toBe(description);

  for (const event of Object.keys(EVENT_RESULTS)) await addPart(dir, "hook", event.toLowerCase(), { event });
  const tsc = path.join(REPOSITORY, "node_modules/typescript/bin/tsc");
  expect(await runProgram(process.execPath, [tsc], { cwd: dir })).toMatchObject({ code: 0, stdout: "" });
});

test("the longest name that init takes still builds with a tool", async () => {
  const dir = await scaffold("--name", "a".repeat(64));
  expect(await hostpack(["build", dir])).toMatchObject({ code: 0 });
});

test.each([
  ["hook", "guard", "hooks/guard.ts"],
  ["skill", "hello", "skills/hello/SKILL.md"],
  ["skill", "git", "skills/git/commit/SKILL.md"],
  ["agent", "reviewer", "agents/reviewer.md"],
  ["tool", "save_note", "tools/save-note.ts"],
])("add %s %s leaves %s alone", async (kind, name, file) => {
  const dir = makeProject({ [file]: "mine" });
  const before = listFiles(dir);
  expect(await add(dir, kind, name)).toMatchObject({ code: 1, stderr: expect.stringContaining("scaffold-exists") });
  expect(listFiles(dir)).toEqual(before);
  expect(read(dir, file)).toBe("mine");
});

test("nothing is written through a dangling link", async () => {
  const [dir, elsewhere] = [makeProject({ "hooks/_keep": "" }), tempFolder()];
  fs.symlinkSync(path.join(elsewhere, "guard.ts"), path.join(dir, "hooks/guard.ts"));
  expect((await add(dir, "hook", "guard")).code).toBe(1);
  expect(fs.readdirSync(elsewhere)).toEqual([]);
});

test.each([
  [["skil", "one"], 'Did you mean "skill"'],
  [["skill"], "<name> is missing"],
  [["skill", "../../up"], 'such as "up"'],
  [["agent", "snake_case"], 'The agent cannot be named "snake_case"'],
  [["hook", "one", "--event", "PreToolUs"], 'Did you mean "PreToolUse"'],
  [["tool", "one", "--event", "Stop"], "--event is only for: hook"],
  [["tool", "one", "--description", "a\nb"], "one line"],
])("add %j is wrong usage", async (args, message) => {
  const dir = tempFolder();
  writeFiles(dir, { "hostpack.config.ts": "" });
  expect(await add(dir, ...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(fs.readdirSync(dir)).toEqual(["hostpack.config.ts"]);
});

test("outside a project it points to init", async () => {
  for (const kind of ["skill", "plugin"])
    expect(await add(tempFolder(), kind, "one")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("hostpack init"),
    });
});

test("a first tool says that it needs zod", async () => {
  const { stdout } = await add(makeProject(), "tool", "one", "--json");
  expect(JSON.parse(stdout)).toMatchObject({ ok: true, files: ["tools/one.ts"], next: expect.stringContaining("zod") });
});

describe("in a marketplace", () => {
  test("a new plugin joins the build, once", async () => {
    const dir = await scaffold("--template", "marketplace", "--package-manager", "pnpm");
    expect((await add(dir, "plugin", "notes", "--template", "tools")).stdout).toContain('Run "pnpm install"');
    expect((await add(path.join(dir, "plugins/notes"), "tool", "more")).stdout).toBe("Wrote tools/more.ts\n");
    expect((await hostpack(["build", dir])).stdout).toContain("Built notes 0.1.0");

    const before = listFiles(path.join(dir, "plugins"));
    expect((await add(dir, "plugin", "notes")).stderr).toContain("scaffold-exists");
    expect((await add(dir, "skill", "one")).stderr).toContain("this is a marketplace");
    expect(listFiles(path.join(dir, "plugins"))).toEqual(before);
  });
});
