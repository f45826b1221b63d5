import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { planBuild } from "../../packages/compiler/src/index";
import { listFiles, REPOSITORY, runProgram, tempFolder } from "../support/project";

const EXAMPLES = path.join(REPOSITORY, "examples");
const VITEST = path.join(REPOSITORY, "node_modules/vitest");

const PLUGINS = fs.readdirSync(EXAMPLES).filter((name) => !name.endsWith("-adapter"));

test.each(PLUGINS)("%s builds with no warning, and its tests use only the public kit", async (name) => {
  const dir = path.join(EXAMPLES, name);
  expect((await planBuild({ dir })).diagnostics.filter(({ severity }) => severity !== "note")).toEqual([]);
  const sources = listFiles(path.join(dir, "test")).map((file) =>
    fs.readFileSync(path.join(dir, "test", file), "utf8"),
  );
  const imports = sources.flatMap((source) => [...source.matchAll(/^import .*"(.+)";$/gm)].map((match) => match[1]));
  expect(imports).toContain("hostpack/testing");
  for (const each of imports)
    expect(each).toMatch(/^(hostpack\/testing|vitest|node:\w+|(\.|\.\.\/hooks|\.\.\/tools)\/[\w-]+)$/);
});

/** Runs the matching tests of a copy of an example, and gives the status of each. */
async function statuses(dir: string, pattern: string) {
  const args = ["run", "--root", dir, "--exclude", "**/*.host.test.ts", "-t", pattern, "--testTimeout", "120000"];
  const env = { PATH: process.env.PATH, TMPDIR: tempFolder() };
  const { stdout } = await runProgram(
    process.execPath,
    [path.join(VITEST, "vitest.mjs"), ...args, "--reporter", "json"],
    { cwd: dir, env },
  );
  const results = JSON.parse(stdout).testResults.flatMap((file) => file.assertionResults);
  return results.filter(({ status }) => status === "passed" || status === "failed").map(({ status }) => status);
}

test.each([
  { name: "lab-kit", file: "hooks/guard.ts", right: '"--force"', wrong: '"--froce"', pattern: "as codex the guard" },
  {
    name: "guardrails",
    file: "lib/paths.ts",
    right: "[path, realPath(path)]",
    wrong: "[path]",
    pattern: "as copilot protected",
  },
  {
    name: "notes",
    file: "tools/recall.ts",
    right: "hits(b) - hits(a)",
    wrong: "hits(a) - hits(b)",
    pattern: "as claude notes",
  },
])("the tests of $name go red when $file is broken", async ({ name, file, right, wrong, pattern }) => {
  const dir = path.join(tempFolder(), name);
  fs.cpSync(path.join(EXAMPLES, name), dir, {
    recursive: true,
    filter: (from) => !/[\\/](node_modules|dist)$/.test(from),
  });
  fs.mkdirSync(path.join(dir, "node_modules"));
  const links = {
    hostpack: path.join(REPOSITORY, "packages/hostpack"),
    zod: path.join(REPOSITORY, "node_modules/zod"),
    vitest: VITEST,
  };
  for (const [link, target] of Object.entries(links))
    fs.symlinkSync(fs.realpathSync(target), path.join(dir, "node_modules", link), "junction");
  expect(await statuses(dir, pattern)).toEqual(["passed"]);

  const source = fs.readFileSync(path.join(dir, file), "utf8");
  expect(source).toContain(right);
  fs.writeFileSync(path.join(dir, file), source.replace(right, wrong));
  expect(await statuses(dir, pattern)).toEqual(["failed"]);
});
