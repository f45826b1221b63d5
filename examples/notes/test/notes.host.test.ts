import { allHosts, buildForTest, createHostSandbox, step } from "hostpack/testing";
import { expect, onTestFinished, test } from "vitest";

test.each(allHosts)("a note saved in one session of %s opens the next", async (host) => {
  const dist = await buildForTest();
  const sandbox = await createHostSandbox(host);
  onTestFinished(sandbox.dispose);
  await sandbox.install({ dist, settings: { maxNotes: 1 } });

  const first = await sandbox.run({
    steps: [
      step.skill("wrap-up", { expect: "ok" }),
      step.tool("remember", { text: "The API is on port 8123." }, { expect: "ok" }),
      step.tool("remember", { text: "One too many." }, { expect: "failed" }),
    ],
  });
  expect(first.requests[0]?.text).toContain("Save what a later session should know");
  expect(first.requests[0]?.text).not.toContain("port 8123");
  expect(first.steps[2]?.output).toContain("no room for more");

  const second = await sandbox.run({ steps: [step.tool("recall", { query: "port" }, { expect: "ok" })] });
  expect(second.requests[0]?.text).toContain("The API is on port 8123.");
  expect(second.steps[0]?.output).toContain("The API is on port 8123.");
  expect(second.files).toEqual({});
});
