import { expect, test } from "vitest";
import { allHosts, step } from "../../packages/testing/src/index";
import { makeProject, part } from "../support/project";
import { sandboxed } from "./sandboxed";

test.each(allHosts)("logs and doctor show a hook that failed in %s", { timeout: 480_000 }, async (host) => {
  const { sandbox, json, text } = await sandboxed(host);
  const dir = makeProject({
    "hooks/start.ts": part(
      "Hook",
      'event: "SessionStart", run(_, { log }) { log("about to"); throw new Error("boom"); }',
    ),
  });
  await json(dir, ["install"]);
  await sandbox.run({ steps: [step.say("Hello.")], env: { HOSTPACK_DEBUG: "1" } });

  const { entries } = JSON.parse((await text(dir, ["logs", "--json"])).stdout);
  expect(entries).toMatchObject([
    { host, level: "info", source: "hook start", text: "about to" },
    { level: "error", text: "The hook start of kit failed: boom (hooks/start.ts:2)" },
    { level: "debug", text: expect.stringMatching(/^Event: \{.*SessionStart/) },
    { level: "debug", text: expect.stringMatching(/^Answer/) },
  ]);
  const { findings, said } = await json(dir, ["doctor"]);
  expect(findings).toContain("warning recent-failures");
  expect(said).toContain("boom (hooks/start.ts:2)");
});
