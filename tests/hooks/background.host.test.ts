import { beforeAll, expect, test } from "vitest";
import { runInHost, step } from "../../packages/testing/src/index";
import { configForAll, DRIVEN_HOSTS, hostsWith } from "../support/hosts";
import { buildProject, part } from "../support/project";

const IMPORTS = 'import fs from "node:fs"; import { setTimeout } from "node:timers/promises";';
const endsSessions = hostsWith({ event: "SessionEnd" });
let dist: string;

beforeAll(async () => {
  // It goes on only after a later step, and then for longer than any host waits at the end of a session.
  const slow = (file: string) => `background: true, async run(_, { projectDir }) {
    while (!fs.existsSync(projectDir + "/go.txt")) await setTimeout(20);
    await setTimeout(4000);
    fs.appendFileSync(projectDir + "/${file}", "done");
  }`;
  ({ dist } = await buildProject({
    ...configForAll(),
    "hooks/audit.ts": part("Hook", `event: "PreToolUse", tools: ["shell"], ${slow("audit.log")}`, IMPORTS),
    "hooks/end.ts": part(
      "Hook",
      `event: "SessionEnd", hosts: ${JSON.stringify(endsSessions)}, ${slow("end.log")}`,
      IMPORTS,
    ),
  }));
});

test.each(DRIVEN_HOSTS)("%s does not wait for background work, which outlives the session", async (host) => {
  const run = await runInHost({
    host,
    dist,
    steps: [step.shell("echo one", { expect: "ok" }), step.write("go.txt", "go\n")],
  });
  expect(run.files["audit.log"]).toBe("done");
  if (endsSessions.includes(host)) expect(run.files["end.log"]).toBe("done");
});
