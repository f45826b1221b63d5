import { allHosts, buildForTest, runInHost, step } from "hostpack/testing";
import { expect, test } from "vitest";

test.each(allHosts)("both plugins install from one marketplace in %s", async (host) => {
  const dist = await buildForTest();
  const run = await runInHost({
    host,
    dist,
    plugin: "branch-namer",
    alongside: [{ dist, plugin: "branch-guard" }],
    steps: [
      step.skill("new-branch"),
      step.tool("name-branch", { kind: "chore", title: "Tidy up" }),
      step.shell("git switch -c My_Stuff", { expect: "denied" }),
    ],
  });
  const [skill, tool, denied] = run.steps;
  expect(skill?.text).toContain("Branches are named");
  expect(tool?.output).toContain("chore/tidy-up");
  expect(denied?.text).toContain("My_Stuff breaks the rule.");
});
