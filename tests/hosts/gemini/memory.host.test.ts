// Rules, state and the transcript in Gemini CLI, which tells a hook of neither subagents nor compactions.
import { beforeAll, expect, test } from "vitest";
import { runInHost, step } from "../../../packages/testing/src/index";
import { buildProject, config, part } from "../../support/project";

const STATE = 'import { add } from "../state";';
const MARKS = ["STYLE-RULE", "OWN-FILE", "SQL-RULE", "CSS-RULE"];
const say = (mark: string) => step.shell(`echo ${mark}$((6 * 7))`);
let run: Awaited<ReturnType<typeof runInHost>>;

beforeAll(async () => {
  const { dist } = await buildProject({
    "hostpack.config.ts": config('boxes: [{ name: "gemini" }]'),
    "native/gemini/GEMINI.md": "OWN-FILE\n",
    "rules/house/style.md.hbs": '---\napply: always\n---\nSTYLE-RULE: {{tool "count"}}, @deprecated, `a @b`.\n',
    "rules/sql.md": '---\npaths: ["*.sql"]\n---\nSQL-RULE\n',
    "rules/css.md": '---\npaths: ["*.css"]\n---\nCSS-RULE\n',
    "state.ts": `import { defineState } from "hostpack";
      const all = ["session", "project", "user"].map((scope) => defineState({ name: scope, scope, initial: [] }));
      export const add = (word, from) => Promise.all(all.slice(from).map((state) => state.update((words) => [...words, word])));`,
    "hooks/count.ts": part(
      "Hook",
      'event: "PostToolUse", tools: ["edit"], run: async () => ({ context: `SEEN ${(await add("hook", 0)).join(" / ")}.` })',
      STATE,
    ),
    "hooks/stop.ts": part(
      "Hook",
      'event: "Stop", run: async (_, { transcript }) => fs.writeFileSync("said.json", JSON.stringify(await transcript()))',
      'import fs from "node:fs";',
    ),
    "tools/count.ts": part(
      "Tool",
      'description: "Counts.", effect: "write", input: z.object({ from: z.number() }), run: async ({ from }) => (await add("tool", from)).join(" / ")',
      STATE,
    ),
  });
  run = await runInHost({
    host: "gemini",
    dist,
    files: { "1.sql": "select 1;" },
    timeout: 400_000,
    steps: [
      step.read("1.sql"),
      step.read("1.sql"),
      say("TOUCHED"),
      step.agent({ steps: [say("STARTED"), step.write("a.css", "a {}\n"), step.read("1.sql"), say("SUBAGENT")] }),
      step.tool("count", { from: 1 }),
      step.write("b.css", "b {}\n"),
      step.read("1.sql"),
      say("RETURNED"),
      step.compact(),
      step.read("1.sql"),
      say("COMPACTED"),
      step.prompt("Go on."),
      step.read("1.sql"),
      say("RESUMED"),
      step.tool("count", { from: 0 }),
    ],
  });
}, 600_000);

test("each agent has each rule once, from the moment that it is due", () => {
  const turns = run.requests.filter(({ purpose }) => purpose === "turn");
  const countsAfter = (moment: string) => {
    const { text } = turns.filter((turn) => turn.text.includes(`${moment}42`))[0];
    return `${moment} ${MARKS.map((mark) => text.split(mark).length - 1).join("")}`;
  };
  expect(["TOUCHED", "STARTED", "SUBAGENT", "RETURNED", "COMPACTED", "RESUMED"].map(countsAfter)).toEqual([
    "TOUCHED 1110",
    "STARTED 1100",
    "SUBAGENT 1111",
    "RETURNED 1111",
    "COMPACTED 1110",
    "RESUMED 1110",
  ]);
});

test("a rule names a tool as the host does, and its @name is not taken for an import", () => {
  expect(run.requests[0].text).toContain("STYLE-RULE: mcp_kit_count, @\u2060deprecated, `a @b`.");
});

test("hooks and subagents share every scope of state, and tools all but the session's", () => {
  expect(run.received).toContain("SEEN hook,hook / hook,tool,hook / hook,tool,hook.");
  expect(run.steps.at(-1)).toMatchObject({ status: "failed", text: expect.stringContaining("which session") });
});

test("the transcript has the main agent's conversation once, without what the compaction wrote", () => {
  const said = JSON.parse(run.files["said.json"])
    .map(({ text }) => text)
    .join("\n");
  expect(said.match(/[A-Z]+42|Go on\.|<summary>|Thanks for/g)).toEqual([
    "TOUCHED42",
    "RETURNED42",
    "COMPACTED42",
    "Go on.",
    "RESUMED42",
  ]);
});
