import { beforeAll, expect, test } from "vitest";
import { runInHost, step } from "../../packages/testing/src/index";
import { factsOf, HOSTS_AND_BOXES } from "../support/hosts";
import { buildProject, part } from "../support/project";

const lines = (mark) => Array.from({ length: 400 }, (_, index) => `${mark}-${index}. ${"Mind this. ".repeat(4)}Do.`);
const [LONG, LONG_SQL] = [lines("LONG"), lines("LONGSQL")];

let dist: string;
beforeAll(async () => {
  ({ dist } = await buildProject({
    "rules/style.md.hbs": '---\napply: always\n---\nSTYLE-RULE: call {{tool "stamp"}}.\n',
    "rules/long.md": `---\napply: always\n---\n${LONG.join("\n")}\n`,
    "rules/sql.md": `---\npaths: ["db/**/*.sql"]\n---\n${LONG_SQL.join("\n")}\n`,
    "rules/css.ts": `import { defineRule } from "hostpack"; export default defineRule({ paths: ["*.css"], body: "CSS-RULE" });`,
    "hooks/welcome.ts": part("Hook", 'event: "SessionStart", run: () => ({ context: "OWN-WELCOME" })'),
    "tools/stamp.ts": part("Tool", 'description: "Stamps.", effect: "read-only", run: () => "ok"'),
  }));
});

/** How often each rule is in a request. A long one counts only if each of its lines is there equally often. */
function rulesIn({ text }) {
  const count = (mark) => text.split(mark).length - 1;
  const whole = (all) => [...new Set(all.map(count))].join(" or ");
  return `style ${count("STYLE-RULE")}, long ${whole(LONG)}, sql ${whole(LONG_SQL)}, css ${count("CSS-RULE")}`;
}

const OWN_BOXES = HOSTS_AND_BOXES.filter(({ host }) => ["claude", "codex", "copilot"].includes(host));

test.each(OWN_BOXES)(
  "$host has each rule once and whole from the $box box, wherever it is due",
  async ({ host, box }) => {
    const say = (mark) => step.shell(`echo ${mark}$((6 * 7))`);
    const run = await runInHost({
      host,
      box,
      dist,
      files: { "db/up/1.sql": "select 1;", "other.sql": "select 2;" },
      steps: [
        step.read("other.sql"),
        say("BEFORE"),
        step.read("db/up/1.sql"),
        step.edit("db/up/1.sql", "1", "3"),
        say("TOUCHED"),
        step.agent({
          steps: [
            step.write("site/a.css", "a {}\n"),
            say("WRITTEN"),
            step.compact({ hosts: ["claude", "codex"] }),
            say("SUBAGENT"),
          ],
        }),
        step.compact(),
        say("COMPACTED"),
        step.prompt("Go on."),
        step.read("db/up/1.sql"),
      ],
    });
    const turns = run.requests.filter(({ purpose }) => purpose === "turn");
    const after = (mark) => rulesIn(turns.find(({ text }) => text.includes(`${mark}42`)));
    expect({
      first: rulesIn(turns[0]),
      untouched: after("BEFORE"),
      touched: after("TOUCHED"),
      subagent: rulesIn(turns.find(({ agent }) => agent)),
      written: after("WRITTEN"),
      subagentCompacted: after("SUBAGENT"),
      compacted: after("COMPACTED"),
      resumed: rulesIn(turns.at(-1)),
    }).toEqual({
      first: "style 1, long 1, sql 0, css 0",
      untouched: "style 1, long 1, sql 0, css 0",
      touched: "style 1, long 1, sql 1, css 0",
      subagent: "style 1, long 1, sql 0, css 0",
      written: "style 1, long 1, sql 0, css 1",
      subagentCompacted: "style 1, long 1, sql 0, css 1",
      compacted: "style 1, long 1, sql 1, css 0",
      resumed: "style 1, long 1, sql 1, css 0",
    });
    const main = turns.filter(({ agent }) => !agent);
    expect(main.map(rulesIn).filter((found) => !found.startsWith("style 1, long 1,"))).toEqual([]);
    expect(turns[0].text).toContain("OWN-WELCOME");
    expect(turns[0].text).toContain(`STYLE-RULE: call ${factsOf(host).mcpToolName("kit", "kit", "stamp")}.`);
  },
);
