// The examples' own host tests, in each host that a plugin has to opt in to. Only the config is changed.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { allHosts } from "../../packages/testing/src/index";
import { DRIVEN_HOSTS, profileOf } from "../support/hosts";
import { REPOSITORY, runProgram, tempFolder } from "../support/project";

const EXAMPLES = ["lab-kit"];
const VITEST = path.join(REPOSITORY, "node_modules/vitest");
const cases = DRIVEN_HOSTS.filter((host) => !allHosts.includes(host)).flatMap((host) =>
  EXAMPLES.map((example) => [host, example]),
);

function copyFor(host: string, example: string): string {
  const [original, parent] = [path.join(REPOSITORY, "examples", example), tempFolder()];
  const dir = path.join(parent, example);
  fs.cpSync(original, dir, { recursive: true, filter: (from) => !/^(node_modules|dist)$/.test(path.basename(from)) });
  fs.symlinkSync(path.join(original, "node_modules"), path.join(dir, "node_modules"), "junction");
  fs.mkdirSync(path.join(parent, "node_modules"));
  fs.symlinkSync(fs.realpathSync(VITEST), path.join(parent, "node_modules/vitest"), "junction");
  const file = path.join(dir, "hostpack.config.ts");
  const config = fs.readFileSync(file, "utf8").replace("definePlugin({", `$& boxes: [${host}],`);
  fs.writeFileSync(file, `import { ${host} } from "hostpack/${host}";\n${config}`);
  return dir;
}

test.each(cases)("%s passes the host tests of %s", { timeout: 600_000 }, async (host, example) => {
  const dir = copyFor(host, example);
  const pattern = profileOf(host).lacks?.includes("subagents") ? "^(?!.*subagent)" : ".";
  const args = [
    "run",
    "--root",
    dir,
    ".host.test",
    "-t",
    pattern,
    "--testTimeout",
    "280000",
    "--hookTimeout",
    "120000",
  ];
  const programs = Object.entries(process.env).filter(([name]) => /^HOSTPACK_\w+_BIN$/.test(name));
  const env = { ...Object.fromEntries(programs), PATH: process.env.PATH, TMPDIR: tempFolder() };
  const { code, stdout, stderr } = await runProgram(
    process.execPath,
    [path.join(VITEST, "vitest.mjs"), ...args, "--reporter", "verbose", "--no-color"],
    { cwd: dir, env },
  );
  expect(code, stdout + stderr).toBe(0);
  expect(stdout).toMatch(new RegExp(`✓ .*\\b${host}\\b`));
});
