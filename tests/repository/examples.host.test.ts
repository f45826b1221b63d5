// The examples' own tests, in each host that a plugin has to opt in to. Only the config and one `hosts` are changed.
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { allHosts } from "../../packages/testing/src/index";
import { profileOf } from "../support/hosts";
import { DRIVEN_PROGRAMS } from "../support/programs";
import { REPOSITORY, runProgram, tempFolder } from "../support/project";

const EXAMPLES = path.join(REPOSITORY, "examples");
const VITEST = path.join(REPOSITORY, "node_modules/vitest");
const OPTIONS = ["--testTimeout=280000", "--hookTimeout=120000", "--maxWorkers=1", "--reporter=verbose", "--no-color"];

/** All the examples, since one may `use` another. */
function copyOfExamples(): string {
  const parent = tempFolder();
  fs.cpSync(EXAMPLES, parent, {
    recursive: true,
    filter: (from) => !/^(node_modules|dist)$/.test(path.basename(from)),
  });
  for (const example of fs.readdirSync(EXAMPLES))
    fs.symlinkSync(
      path.join(EXAMPLES, example, "node_modules"),
      path.join(parent, example, "node_modules"),
      "junction",
    );
  fs.mkdirSync(path.join(parent, "node_modules"));
  fs.symlinkSync(fs.realpathSync(VITEST), path.join(parent, "node_modules/vitest"), "junction");
  return parent;
}

function optIn(dir: string, host: string): void {
  const edit = (file: string, change: (text: string) => string) =>
    fs.writeFileSync(path.join(dir, file), change(fs.readFileSync(path.join(dir, file), "utf8")));
  const imported = `import { ${host} } from "hostpack/${host}";\n`;
  edit("hostpack.config.ts", (text) => imported + text.replace("definePlugin({", `$& boxes: [${host}],`));
  // That hook names the hosts that have a tool for reading.
  edit("../guardrails/hooks/reads.ts", (text) => text.replace("hosts: [", `$&"${host}", `));
}

describe.each(DRIVEN_PROGRAMS.filter(({ host }) => !allHosts.includes(host)))("$id", ({ host, env }) => {
  test.each(["lab-kit", "team-kit"])("passes the tests of %s", { timeout: 600_000 }, async (example) => {
    const dir = path.join(copyOfExamples(), example);
    optIn(dir, host);
    const pattern = profileOf(host).lacks?.includes("subagents") ? "^(?!.*subagent)" : ".";
    const { code, stdout, stderr } = await runProgram(
      process.execPath,
      [path.join(VITEST, "vitest.mjs"), "run", "--root", dir, "-t", pattern, ...OPTIONS],
      { cwd: dir, env: { ...env, PATH: process.env.PATH, TMPDIR: tempFolder() } },
    );
    expect(code, stdout + stderr).toBe(0);
    for (const file of [`${example}.test.ts`, `${example}.host.test.ts`])
      expect(stdout).toMatch(new RegExp(`✓ test/${file} .*\\b${host}\\b`));
  });
});
