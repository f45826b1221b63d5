import { beforeAll, expect, test } from "vitest";
import { runInHost, step } from "../../packages/testing/src/index";
import { HOSTS_AND_BOXES } from "../support/hosts";
import { buildProject, part } from "../support/project";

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

test.each(OWN_BOXES)("hooks, tools and subagents share every scope in $host, from the $box box", async ({ host, box }) => {
  const count = step.tool("count");
  const deeper = step.agent({ hosts: ["copilot"], steps: [count] });
  const run = await runInHost({
    host,
    box,
    dist,
    steps: [step.shell("true"), step.agent({ steps: [step.shell("true"), count, deeper] }), step.prompt("Again."), count],
  });
  const words = `hook,hook,tool,${host === "copilot" ? "tool," : ""}tool`;
  expect(run.steps.at(-1).output).toContain(`${words} / ${words} / ${words} in ${run.project}.`);
});
