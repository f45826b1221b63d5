import { test } from "vitest";
import { standard } from "../../check/boxes";
import { expectErrorsWhereLost, manifest, md, portable, RUN, TEXT } from "../../check/losses";

const flat =
  (handler = {}, event = "preToolUse") =>
  () => [
    {
      "com.github.copilot/hooks/hooks.json": {
        version: 1,
        hooks: { [event]: [{ type: "command", command: RUN, ...handler }] },
      },
    },
  ];

const CASES = {
  ...Object.fromEntries(Object.entries(TEXT).filter(([name]) => name !== "with-bom")),
  "long-text": md(`description: Use when ${"asked ".repeat(180)}`),
  "author-text": manifest({ author: "Lab" }),
  "plain-hook": flat(),
  "star-matcher": flat({ matcher: "*" }),
  "bad-event": flat({}, "beforeTool"),
  "exec-form": flat({ command: "node", args: ["a.js"] }, "postToolUse"),
  "plain-server": portable({}),
  "no-type": portable({ type: undefined }),
  "no-schema": portable({}, { $schema: undefined }),
};

// It refuses no install and takes a second over each, so it gets the folders.
test("check finds an error exactly where the host loses the part", () =>
  expectErrorsWhereLost("copilot", standard, CASES, (folder) => ["--plugin-dir", folder]));
