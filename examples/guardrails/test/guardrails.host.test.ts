import { allHosts, runInHost, step } from "hostpack/testing";
import { expect, test } from "vitest";

// If the guard were broken these steps would run, so each touches only the throwaway project.
test.each(allHosts)("guardrails works in %s", async (host) => {
  const files = { ".env": "KEY=top-secret-value\n" };
  const run = await runInHost({
    host,
    files,
    steps: [
      step.read(".env", { expect: "denied" }),
      step.write("config/.env.local", "KEY=2\n", { expect: "denied" }),
      step.shell(`sh -c 'r"m" -r ./*'`, { expect: "denied" }),
      step.shell("echo 'touch piped.txt' | sh", { expect: "denied" }),
      step.shell("echo 'rm -r ./*' > harmless.txt", { expect: "ok" }),
      step.search("KEY", { glob: ".env", hosts: ["claude", "copilot"], expect: "denied" }),
      step.raw("Grep", { pattern: ".", path: "~/.aws/credentials" }, { hosts: ["claude"], expect: "denied" }),
    ],
  });
  expect(run.steps[0]?.text).toContain("is secret");
  expect(run.steps[1]?.text).toContain("is secret");
  expect(run.steps[2]?.text).toContain("holds the whole project");
  expect(run.received).not.toContain("top-secret-value");
  expect(run.files).toEqual({ ...files, "harmless.txt": "rm -r ./*\n" });
});
