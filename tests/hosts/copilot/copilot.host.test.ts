import { expect, test } from "vitest";
import { runInHost, step } from "../../../packages/testing/src/index";
import { writeDist } from "../../test-kit/fixture";

// The codec sends no message, so the grid alone cannot see it if the host starts to show one.
test("shows nobody a hook's systemMessage", async () => {
  const hook = 'console.log(JSON.stringify({ additionalContext: "FOR-THE-MODEL", systemMessage: "FOR-THE-USER" }));';
  const dist = writeDist({ everyBox: { "hook.cjs": hook } });
  const run = await runInHost({ host: "copilot", dist, steps: [step.shell("true")] });
  expect(run.received).toContain("FOR-THE-MODEL");
  expect(run.stdout + run.stderr + run.received).not.toContain("FOR-THE-USER");
});
