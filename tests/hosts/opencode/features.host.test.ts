// What the shared tests of state, rules and questions show only in the default hosts, and what a machine without Node gets.
import path from "node:path";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { type HostRun, runInHost, step } from "../../../packages/testing/src/index";
import { SCRIPT, scriptHook } from "../../hooks/scripts";
import { programFolder, systemTools } from "../../install/sandboxed";
import { ASKING } from "../../mcp/asking-fixture";
import { buildProject, config, part } from "../../support/project";

const host = "opencode";
const IMPORT = 'import { add } from "../state";';
const PAGE = { server: "kit", uri: "kit://pages/one" };
const timesIn = (request, text: string) => JSON.stringify(request.messages).split(text).length - 1;

let dist: string;
beforeAll(async () => {
  ({ dist } = await buildProject({
    ...ASKING,
    "hostpack.config.ts": config('boxes: [{ name: "opencode" }]'),
    "state.ts": `import { defineState } from "hostpack";
      const all = ["session", "project", "user"].map((scope) => defineState({ name: scope, scope, initial: [] }));
      export const add = (word) => Promise.all(all.map((state) => state.update((words) => [...words, word])));`,
    "hooks/count.ts": part("Hook", 'event: "PostToolUse", tools: ["edit"], async run() { await add("hook"); }', IMPORT),
    "tools/count.ts": part(
      "Tool",
      'description: "Counts.", effect: "write", run: async () => (await add("tool")).join(" / ")',
      IMPORT,
    ),
    "hooks/later.ts": part(
      "Hook",
      `event: "PostToolUse", tools: ["read"], background: true,
      run() { fs.writeFileSync("later.txt", "preloaded=" + globalThis.preloaded + " " + process.env.FROM_DOTENV); }`,
      'import fs from "node:fs";',
    ),
    "rules/house.md": "---\napply: always\n---\nHOUSE-RULE\n",
    "rules/db.md": '---\npaths: ["db/**"]\n---\nDB-RULE\n',
    "bin/hello.ts": 'console.log("hello", process.argv[2], "bun=" + !!process.versions.bun, globalThis.preloaded);',
    "public/scripts/hook.cjs": SCRIPT,
    ...scriptHook("pushes", "PreToolUse", 'claude: { if: "Bash(git push:*)" }'),
  }));
});

describe.each([
  { major: 1, variable: "HOSTPACK_OPENCODE_BIN", readResource: step.raw("read_mcp_resource", PAGE) },
  {
    major: 2,
    variable: "HOSTPACK_OPENCODE2_BIN",
    readResource: step.raw("execute", { code: `return tools.opencode.read_mcp_resource(${JSON.stringify(PAGE)})` }),
  },
])("opencode $major, with no Node on PATH", ({ variable, readResource }) => {
  let run: HostRun;

  beforeAll(async () => {
    vi.stubEnv("HOSTPACK_OPENCODE_BIN", process.env[variable]);
    const count = step.tool("count");
    run = await runInHost({
      ...{ host, dist },
      env: { PATH: [programFolder({}, {}), systemTools()].join(path.delimiter) },
      files: {
        "db/1.sql": "one\n",
        "bunfig.toml": 'preload = ["./preload.js"]',
        "preload.js": "globalThis.preloaded = true",
        ".env": "FROM_DOTENV=yes",
        "answer.json": JSON.stringify({ "git push": { code: 2, err: "PUSH-REASON" } }),
      },
      steps: [
        step.shell('node "${PATH##*:}/../../../bin/hello" Ada'),
        step.shell("git push nowhere", { expect: "denied" }),
        step.read("db/1.sql"),
        step.write("a.txt", "a\n"),
        step.agent({ steps: [step.write("b.txt", "b\n"), count, step.read("db/1.sql")] }),
        step.tool("wipe", { what: "logs" }),
        readResource,
        step.compact(),
        step.shell("true"),
        step.prompt("Again."),
        count,
      ],
    });
    return () => vi.unstubAllEnvs();
  });

  test("a bin runs, as does a script that speaks Claude Code's format", () => {
    expect(run.steps[0].output).toContain("hello Ada bun=true undefined");
    expect(run.steps[1].text).toContain("PUSH-REASON");
  });

  test("a background hook runs, without the project's preload or .env", () => {
    expect(run.files["later.txt"]).toBe("preloaded=undefined undefined");
  });

  test("hooks, tools and subagents share every scope of state", () => {
    expect(run.steps.at(-1).output).toBe(Array(3).fill("hook,hook,tool,tool").join(" / "));
  });

  test("rules reach the session and its subagent, and outlast a compaction", () => {
    const sent = (request) => [timesIn(request, "HOUSE-RULE"), timesIn(request, "DB-RULE")];
    const inSubagent = run.steps[4].requests;
    expect([run.requests[0], inSubagent[0], inSubagent.at(-1), run.requests.at(-1)].map(sent)).toEqual([
      [1, 0],
      [1, 0],
      [1, 1],
      [1, 1],
    ]);
    expect(run.steps[2].text).toContain("DB-RULE");
  });

  test("a tool's question does not hang the run", () => {
    expect(run.steps[5].text).toContain("answer: unavailable");
  });

  test("the model can read a resource", () => {
    expect(run.steps[6].text).toContain("page one");
  });
});
