import { beforeAll, expect, onTestFinished, test } from "vitest";
import { createHostSandbox, runInHost, step } from "../../packages/testing/src/index";
import { HOSTS_AND_BOXES } from "../support/hosts";
import { buildProject, part, tempFolder } from "../support/project";

const IMPORT = 'import { add } from "../state";';

let dist: string;
beforeAll(async () => {
  ({ dist } = await buildProject({
    "state.ts": `import { defineState } from "hostpack";
      const all = ["session", "project", "user"].map((scope) => defineState({ name: scope, scope, initial: [] }));
      export const add = (word) => Promise.all(all.map((state) => state.update((words) => [...words, word])));`,
    "hooks/count.ts": part(
      "Hook",
      'event: "PostToolUse", tools: ["shell"], resident: true, async run() { await add("hook"); }',
      IMPORT,
    ),
    "tools/count.ts": part(
      "Tool",
      'description: "Counts.", effect: "write", run: async (_, { projectDir }) => `${(await add("tool")).join(" / ")} in ${projectDir}.`',
      IMPORT,
    ),
  }));
});

const OWN_BOXES = HOSTS_AND_BOXES.filter(({ host }) => ["claude", "codex", "copilot"].includes(host));

test.each(OWN_BOXES)(
  "hooks, tools and subagents share every scope in $host, from the $box box",
  async ({ host, box }) => {
    const count = step.tool("count");
    const deeper = step.agent({ hosts: ["copilot"], steps: [count] });
    const run = await runInHost({
      host,
      box,
      dist,
      steps: [
        step.shell("true"),
        step.agent({ steps: [step.shell("true"), count, deeper] }),
        step.prompt("Again."),
        count,
      ],
    });
    const words = `hook,hook,tool,${host === "copilot" ? "tool," : ""}tool`;
    expect(run.steps.at(-1).output).toContain(`${words} / ${words} / ${words} in ${run.project}.`);
  },
);

test("in Copilot CLI, a tool has the project of the session that calls it, whatever the environment says", async () => {
  const sandbox = await createHostSandbox("copilot");
  onTestFinished(() => sandbox.dispose());
  await sandbox.install({ dist });
  const [steps, other] = [[step.tool("count")], tempFolder()];
  await sandbox.run({ steps });
  const env = { COPILOT_PROJECT_DIR: sandbox.project, CLAUDE_PROJECT_DIR: sandbox.project };
  const run = await sandbox.run({ steps, env, args: ["-C", other] });
  expect(run.steps[0].output).toContain(`tool / tool / tool,tool in ${other}.`);
});
