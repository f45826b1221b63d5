import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { build } from "../../packages/compiler/src/build";
import {
  buildProject,
  CLI,
  hostpack,
  listFiles,
  makeProject,
  part,
  REPOSITORY,
  runProgram,
  tempFolder,
  writeFiles,
} from "../support/project";

const SKILL = { "skills/a/SKILL.md": "---\ndescription: Use it.\n---\nFirst.\n" };

function snapshot(dir: string) {
  return listFiles(dir).map((file) => [
    file,
    fs.statSync(path.join(dir, file)).mode & 0o111,
    fs.readFileSync(path.join(dir, file), "latin1"),
  ]);
}

test("two builds in different folders are byte-identical, and hold no path of this machine", async () => {
  const builds = [];
  for (const [folder, locale] of [
    ["one", "C"],
    ["My Plugins/é/two", "tr_TR.UTF-8"],
  ] as const) {
    const dir = makeProject({}, path.join(tempFolder(), folder));
    fs.cpSync(path.join(REPOSITORY, "examples/lab-kit"), dir, {
      recursive: true,
      filter: (file) => !/[\\/](node_modules|dist)$/.test(file),
    });
    if (locale !== "C") {
      // Installed as npm does and not linked as pnpm does, and checked out as on Windows.
      fs.rmSync(path.join(dir, "node_modules/zod"));
      fs.cpSync(fs.realpathSync(path.join(REPOSITORY, "node_modules/zod")), path.join(dir, "node_modules/zod"), {
        recursive: true,
      });
      for (const file of ["hooks/guard.ts", "skills/hello/skill.ts"])
        writeFiles(dir, { [file]: fs.readFileSync(path.join(dir, file), "utf8").replaceAll("\n", "\r\n") });
    }
    expect((await hostpack(["build", dir], { env: { ...process.env, LC_ALL: locale } })).code).toBe(0);
    builds.push(snapshot(path.join(dir, "dist")));
    for (const local of [dir, REPOSITORY, "node_modules"]) expect(JSON.stringify(builds.at(-1))).not.toContain(local);
  }
  expect(builds[0]?.length).toBeGreaterThan(60);
  expect(builds[1]).toEqual(builds[0]);
});

test("a rebuild removes what is gone, and an unchanged one writes nothing", async () => {
  const { dir, dist } = await buildProject({ ...SKILL, "public/old.txt": "old" });
  expect((await build({ dir })).changed).toBe(false);
  fs.rmSync(path.join(dir, "public"), { recursive: true });
  expect((await build({ dir })).changed).toBe(true);
  expect(listFiles(dist).filter((file) => file.endsWith("old.txt"))).toEqual([]);
});

test("a failed build leaves the last good one whole", async () => {
  const { dir, dist } = await buildProject(SKILL);
  const before = snapshot(dist);
  writeFiles(dir, {
    "skills/a/SKILL.md": SKILL["skills/a/SKILL.md"].replace("First", "Second"),
    "tools/broken.ts": "{{",
  });
  expect((await build({ dir })).ok).toBe(false);
  expect(snapshot(dist)).toEqual(before);
});

test.each([
  ["while it writes", "writeFileSync", 5],
  ["before the swap", "renameSync", 1],
  ["in the middle of the swap", "renameSync", 2],
])(
  "after a build that was killed %s, the last good one is whole by the next run, even a failing one",
  async (when, method, nth) => {
    const { dir, dist } = await buildProject(SKILL);
    const before = snapshot(dist);
    const killer = `const fs = require("fs"), real = fs.${method}; let calls = 0;
    fs.${method} = (...args) => { if (args.slice(0, 2).join().includes(".dist.hostpack-") && ++calls === ${nth}) process.kill(process.pid, "SIGKILL"); return real(...args); };`;
    writeFiles(dir, {
      "skills/a/SKILL.md": SKILL["skills/a/SKILL.md"].replace("First", "Second"),
      "_killer.cjs": killer,
    });
    const child = spawn(process.execPath, ["--require", path.join(dir, "_killer.cjs"), CLI, "build", dir]);
    expect(await new Promise((resolve) => child.on("exit", (_code, signal) => resolve(signal)))).toBe("SIGKILL");
    if (when !== "in the middle of the swap") expect(snapshot(dist)).toEqual(before);
    writeFiles(dir, { "tools/broken.ts": "{{" });
    await build({ dir });
    expect(snapshot(dist)).toEqual(before);
    expect(fs.readdirSync(dir).filter((name) => name.startsWith(".dist"))).toEqual([]);
  },
);

test("it removes only files that it made", async () => {
  const { dir, dist } = await buildProject(SKILL);
  const other = tempFolder();
  writeFiles(other, { "thesis.txt": "years of work" });
  writeFiles(dist, { "claude/kit/mine.txt": "mine" });
  for (const out of [other, path.join(other, "thesis.txt"), dist, dir, path.join(dir, "public/out")]) {
    const { ok, diagnostics } = await build({ dir, out });
    expect([ok, diagnostics[0]?.code]).toEqual([false, "out-refused"]);
  }
  expect(listFiles(other)).toEqual(["thesis.txt"]);
  expect(listFiles(dist)).toContain("claude/kit/mine.txt");
});

test("--box and --out make a marketplace of that box alone, and --json describes it", async () => {
  const out = path.join(tempFolder(), "new", "out");
  const { code, stdout } = await hostpack(["build", makeProject(SKILL), "--box", "codex", "--out", out, "--json"]);
  expect([code, listFiles(out)]).toEqual([
    0,
    [
      ".agents/plugins/marketplace.json",
      ".hostpack-output.json",
      "codex/kit/.codex-plugin/plugin.json",
      "codex/kit/skills/a/SKILL.md",
    ],
  ]);
  expect(JSON.parse(stdout)).toMatchObject({
    ok: true,
    out,
    plugins: [{ name: "kit", version: "1.0.0", boxes: [{ name: "codex", path: "codex/kit", files: 2 }] }],
  });
});

test("a module's timer, output and child process neither hang nor dirty the build", async () => {
  const noise =
    'import { spawn } from "node:child_process"; setInterval(() => {}, 10); console.log("noise"); spawn(process.execPath, ["-v"], { stdio: "inherit" });';
  const dir = makeProject({ "skills/a/skill.ts": part("Skill", 'description: "Use it.", body: "Text."', noise) });
  const { code, stdout } = await hostpack(["build", dir, "--json"]);
  expect([code, JSON.parse(stdout).ok]).toEqual([0, true]);
});

test("exec bits come from a shebang or git's index, and never from the disk", async () => {
  const dir = makeProject({
    ...SKILL,
    "skills/a/shebang.sh": "#!/bin/sh\n",
    "skills/a/indexed": "binary",
    "skills/a/on-disk": "binary",
  });
  fs.chmodSync(path.join(dir, "skills/a/on-disk"), 0o755);
  await runProgram("git", ["init", "-q"], { cwd: dir });
  await runProgram("git", ["add", "--chmod=+x", "skills/a/indexed"], { cwd: dir });
  const { out, diagnostics } = await build({ dir });
  expect(
    snapshot(path.join(out, "claude/kit/skills/a"))
      .filter(([, bits]) => bits)
      .map(([file]) => file),
  ).toEqual(["indexed", "shebang.sh"]);
  expect(diagnostics).toMatchObject([{ code: "exec-bit-lost", file: "skills/a/on-disk" }]);
});

test.each([
  [["biuld"], 'Did you mean "build"?'],
  [["build", "--ou", "x"], 'Did you mean "--out"?'],
  [["build", "--out"], "--out needs a value"],
  [["build", "--box", "cursor"], "claude, codex, agent-plugins"],
  [["build", "a", "b"], "one argument too many"],
])("hostpack %j is wrong usage", async (args, says) => {
  expect(await hostpack(args)).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(says) });
});

test("the report gives sizes, what was emulated, and how to install", async () => {
  const dir = makeProject({ "agents/helper.md": "---\ndescription: Helps.\n---\nHelp.\n" });
  const { stdout } = await hostpack(["build", "--out", "my out"], { cwd: dir });
  expect(stdout).toMatch(/codex +2 files +[\d.]+ kB\n +emulated in Codex: agent helper/);
  expect(stdout).toContain("left out in Codex: agent helper");
  expect(stdout).toContain("claude plugin marketplace add './my out'\n  claude plugin install kit@kit");
});
