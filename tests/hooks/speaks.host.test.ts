// One script in Claude Code's format does the same in every real host.
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { runInHost, step } from "../../packages/testing/src/index";
import { configForAll, DRIVEN_HOSTS } from "../support/hosts";
import { buildProject } from "../support/project";
import { SCRIPT, scriptHook, seenIn, specific } from "./scripts";

let dist: string;
beforeAll(async () => {
  ({ dist } = await buildProject({
    ...configForAll(),
    "public/scripts/hook.cjs": SCRIPT,
    ...scriptHook("before", "PreToolUse", 'claude: { matcher: "Edit|Write" }'),
    ...scriptHook("pushes", "PreToolUse", 'claude: { if: "Bash(git push:*)" }'),
    ...scriptHook("start", "SessionStart"),
    ...scriptHook("stop", "Stop"),
  }));
});

const answers = {
  SessionStart: { out: specific("SessionStart", { additionalContext: "START-TEXT" }) },
  "locked.txt": { code: 2, err: "EDIT-REASON" },
  "git push": { out: specific("PreToolUse", { permissionDecision: "deny", permissionDecisionReason: "PUSH-REASON" }) },
  '"Stop",null,false': { out: { decision: "block", reason: "STOP-REASON" } },
};

test.each(DRIVEN_HOSTS)("%s", async (host) => {
  const run = await runInHost({
    host,
    dist,
    files: { "answer.json": JSON.stringify(answers), "old.txt": "before\n" },
    steps: [
      step.write("locked.txt", "x\n", { expect: "denied" }),
      step.edit("old.txt", "before", "after", { expect: "ok" }),
      step.shell("echo one && git push nowhere", { expect: "denied" }),
      step.shell("echo two", { expect: "ok" }),
      step.say("LAST-WORDS"),
      step.say("Done."),
    ],
  });
  for (const text of ["START-TEXT", "EDIT-REASON", "PUSH-REASON", "STOP-REASON"]) expect(run.received).toContain(text);
  const seen = seenIn(run.files["seen.jsonl"]);
  const calls = seen
    .filter(({ payload }) => payload.tool_name)
    .map(({ payload: { tool_name, tool_input } }) => [
      tool_name,
      tool_input.command ?? path.basename(tool_input.file_path),
      tool_input.content ?? tool_input.new_string,
    ]);
  expect(calls).toEqual([
    ["Write", "locked.txt", "x\n"],
    ["Edit", "old.txt", "after"],
    ["Bash", "echo one && git push nowhere", undefined],
  ]);
  expect(seen.find(({ hook }) => hook === "stop").payload.last_assistant_message).toContain("LAST-WORDS");
});
