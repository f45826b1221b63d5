// A plugin's only hook gets the smallest runtime, which the tests that build many guards together never run.
import path from "node:path";
import { expect, test } from "vitest";
import { buildProject, runProgram, tempFolder } from "../support/project";
import { FAULTS, faultyGuards } from "./faulty-guards";
import { denialIn } from "./host-rules";

test.each(Object.entries(FAULTS))("a lone guard that %s denies, with clean output", async (name, fault) => {
  const { dist } = await buildProject(faultyGuards({ [name]: fault }));
  const home = tempFolder();
  const { stdout } = await runProgram(process.execPath, [path.join(dist, `claude/kit/hooks/${name}.cjs`)], {
    input: JSON.stringify({ cwd: home, tool_name: "Bash", tool_input: { command: `echo ${name}` } }),
    env: { PATH: process.env.PATH, HOME: home, USERPROFILE: home },
  });
  expect(denialIn("claude", stdout)).toMatch(fault.reason);
});
