import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { changes, codec, transcript } from "../../../packages/hosts/src/gemini/runtime";
import { tempFolder, writeFiles } from "../../support/project";

/** Decodes a payload that was recorded from Gemini CLI 0.72.0. */
function decode(event: string, name: string, more = {}, facts = {}) {
  const payload = JSON.parse(fs.readFileSync(new URL(`payloads/${name}.json`, import.meta.url), "utf8"));
  return codec.decode(
    { plugin: "p", toRoot: "..", hook: "h", event, results: [], timeoutSeconds: 1, ...facts },
    { ...payload, ...more },
  );
}

test.each([
  ["UserPromptSubmit", "BeforeAgent", { prompt: "go" }],
  ["Stop", "AfterAgent", { continued: false, lastMessage: "done" }],
  ["PreToolUse", "BeforeTool.mcp_my-stamp_now", { tool: { kind: "mcp", server: "my-stamp", tool: "now" } }],
  ["PreToolUse", "BeforeTool.web_fetch", { tool: { kind: "web", url: "http://127.0.0.1:9/x" } }],
  ["PreToolUse", "BeforeTool.glob", { tool: { kind: "search", paths: [path.resolve("/home/user/project")] } }],
  ["SubagentStart", "BeforeTool.invoke_agent", { agent: { type: "rev" } }],
  ["SubagentStop", "BeforeTool.complete_task", { lastMessage: "SUB-RESULT" }],
  ["PostToolUse", "AfterTool.run_shell_command", { output: "t-e2empty" }],
  ["PostToolUse", "AfterTool.mcp_my-stamp_now", { output: 'MCP-TEXT {"label":"x"}' }],
  ["PostToolUseFailure", "AfterTool.run_shell_command.failed", { error: "(empty)\nExit Code: 3" }],
  ["PostToolUseFailure", "AfterTool.read_file.failed", { error: expect.stringMatching(/^File not found/) }],
])("%s from %s", (event, name, expected) => {
  expect(decode(event, name)).toMatchObject(expected);
});

test.each([
  ["PreToolUse", "BeforeTool.complete_task"],
  ["PostToolUse", "AfterTool.read_file.failed"],
  ["PostToolUseFailure", "AfterTool.run_shell_command"],
])("%s passes over %s", (event, name) => {
  expect(decode(event, name)).toBeUndefined();
});

test("an edit's text", () => {
  expect(changes(decode("PostToolUse", "AfterTool.replace"))).toMatchObject([
    { op: "update", added: "beta", removed: "alpha" },
  ]);
});

test("a guard does not judge a fetch by the first of its URLs", () => {
  const two = { tool_input: { prompt: "Compare http://127.0.0.1:9/a and http://127.0.0.1:9/b" } };
  expect(() => decode("PreToolUse", "BeforeTool.web_fetch", two, { onFailure: "deny" })).toThrow("one URL at a time");
  expect(decode("PreToolUse", "BeforeTool.web_fetch", two, { onFailure: "deny", kinds: ["shell"] })).toBeDefined();
});

test("the transcript has each message once, also after a compaction, and none that the user took back", () => {
  const folder = tempFolder();
  const records = [
    { id: "1", type: "user", content: [{ text: "First." }] },
    { id: "2", type: "gemini", content: "" },
    { id: "2", type: "gemini", content: "Yes." },
    { id: "summary", type: "user", content: [{ text: "<state_snapshot>Said yes.</state_snapshot>" }] },
    { id: "thanks", type: "gemini", content: [{ text: "Got it. Thanks for the additional context!" }] },
    { id: "copy of 2", type: "gemini", content: [{ text: "Yes." }] },
    { $patch: { removeIds: ["1", "2"] } },
    { id: "3", type: "user", content: [{ text: "Wrong." }] },
    { $rewindTo: "3" },
    { id: "4", type: "user", content: [{ text: "Right." }] },
  ];
  writeFiles(folder, { "chat.jsonl": records.map((record) => JSON.stringify(record)).join("\n") });
  const event = decode("Stop", "AfterAgent", { transcript_path: path.join(folder, "chat.jsonl") });
  expect(transcript(event).map(({ text }) => text)).toEqual(["First.", "Yes.", "Right."]);
});
