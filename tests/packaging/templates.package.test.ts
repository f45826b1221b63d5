import fs from "node:fs";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { HOST_NAMES } from "../support/hosts";
import { REPOSITORY, tempFolder } from "../support/project";
import { attempt, commitAll, installPnpm, pack, run } from "./outside";

const TIMEOUT = 600_000;
const launcher = tempFolder();

beforeAll(async () => {
  await installPnpm();
  await run(launcher, ["npm", "install", "--prefix", ".", await pack("create-hostpack")]);
});

async function create(template: string, manager: string, hosts: readonly string[] = []) {
  const dir = path.join(tempFolder(), "My Plugins", "café");
  // With --no, npm takes the package that is installed here or none.
  await run(launcher, [
    "npm",
    "create",
    "--no",
    "hostpack",
    "--",
    dir,
    "--template",
    template,
    "--package-manager",
    manager,
    ...hosts.flatMap((host) => ["--host", host]),
  ]);
  return dir;
}

/** Runs the commands of the project's own CI workflow. */
async function runWorkflow(dir: string, { install }: { install: boolean }) {
  const { jobs } = parse(fs.readFileSync(path.join(dir, ".github/workflows/ci.yml"), "utf8"));
  const commands = jobs.test.steps.flatMap((step) => step.run ?? []).slice(install ? 0 : 1);
  let output = "";
  for (const command of commands) output += await run(dir, command.split(" "));
  expect(output).toMatch(/[>$] tsc$/m);
  expect(output).toContain("Passed: 0 errors, 0 warnings");
  expect(output).toMatch(/Tests +\d+ passed/);
  expect(fs.existsSync(path.join(dir, "dist/.claude-plugin/marketplace.json"))).toBe(true);
}

function replaceIn(file: string, text: string, replacement: string) {
  fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace(text, replacement));
}

test("create-hostpack installs alone", () => {
  const installed = fs.readdirSync(path.join(launcher, "node_modules")).filter((name) => !name.startsWith("."));
  expect(installed).toEqual(["create-hostpack"]);
});

test.each([
  ["skills", "npm"],
  ["guard", "npm"],
  ["tools", "npm"],
  ["marketplace", "npm"],
  ["basic", "pnpm"],
])(
  "%s installs, type-checks, builds and passes its tests with %s, for every host",
  async (template, manager) => runWorkflow(await create(template, manager, HOST_NAMES), { install: false }),
  TIMEOUT,
);

test.each([
  ["basic", "npm", "hooks/guard.ts", "No forced pushes."],
  ["marketplace", "pnpm", "shared/branches.ts", "main"],
])(
  "a teammate's clone of %s passes CI with %s, and fails once %s is broken",
  async (template, manager, file, text) => {
    const original = await create(template, manager);
    await commitAll(original);
    const clone = path.join(tempFolder(), "clone");
    await run(original, ["git", "clone", "--quiet", ".", clone]);
    fs.rmSync(original, { recursive: true });

    const places = [launcher, path.dirname(original), path.resolve(REPOSITORY)].flatMap((place) => ["-e", place]);
    expect(await attempt(clone, ["git", "grep", "--fixed-strings", ...places])).toEqual({ code: 1, output: "" });
    await runWorkflow(clone, { install: true });
    expect(await run(clone, ["git", "status", "--porcelain"])).toBe("");

    replaceIn(path.join(clone, file), text, "other");
    expect(await attempt(clone, [manager, "test"])).toMatchObject({
      code: 1,
      output: expect.stringContaining("AssertionError"),
    });
  },
  TIMEOUT,
);
