import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { HookFacts, HostName } from "../../packages/core/src/index";
import { patchPaths } from "../../packages/host-kit/src/runtime/patch";
import { codecs } from "../support/codecs";

const at = (file: string) => path.resolve("/project", file);

/** Decodes a payload that was recorded from the real host. */
function decode(host: HostName, name: string, changes = {}, facts: Partial<HookFacts> = {}) {
  const payload = JSON.parse(
    fs.readFileSync(new URL(`../hosts/${host}/payloads/${name}.json`, import.meta.url), "utf8"),
  );
  const event = name.split(".")[0] as string;
  return codecs[host].decode(
    { plugin: "p", toRoot: "..", hook: "h", event, results: [], timeoutSeconds: 1, ...facts },
    { ...payload, ...changes },
  );
}

describe("recorded payloads", () => {
  test.each<[HostName, string, object]>([
    [
      "claude",
      "PreToolUse.Agent",
      { tool: { kind: "agent", agent: "lab-kit:reviewer", prompt: "review it" }, agent: undefined },
    ],
    [
      "claude",
      "PreToolUse.Bash.in-subagent",
      { tool: { kind: "shell", command: "echo sub" }, agent: { type: "lab-kit:reviewer" } },
    ],
    ["claude", "PreToolUse.Edit", { tool: { kind: "edit", name: "Edit", paths: [at("a.txt")] } }],
    ["claude", "PreToolUse.Read", { tool: { kind: "read", paths: [at("a.txt")] } }],
    ["claude", "PreToolUse.Skill", { tool: { kind: "skill", skill: "lab-kit:hello" } }],
    ["claude", "PreToolUse.TaskCreate", { tool: { kind: "other", input: { subject: "Do it" } } }],
    ["claude", "PreToolUse.mcp", { tool: { kind: "mcp", server: "stamp", tool: "stamp" } }],
    ["claude", "PostToolUse.Bash", { output: "hi" }],
    ["claude", "PostToolUse.Read", { output: "one\n" }],
    ["claude", "PostToolUse.mcp", { output: "stamped:x" }],
    ["claude", "PostToolUse.Agent", { output: "LGTM" }],
    ["claude", "PostToolUseFailure.Bash", { error: expect.stringContaining("Exit code 2") }],
    ["claude", "SessionStart.resume", { source: "resume" }],
    ["claude", "Stop", { continued: false, lastMessage: "done" }],
    ["claude", "PreCompact", { trigger: "manual" }],
    ["codex", "PreToolUse.apply_patch", { tool: { kind: "edit", paths: [at("a.txt"), at("b.txt")] } }],
    ["codex", "PreToolUse.apply_patch-via-shell", { tool: { paths: [at("sub/c.txt")] } }],
    [
      "codex",
      "PreToolUse.mcp__stamp__stamp",
      { tool: { kind: "mcp", server: "stamp", tool: "stamp", input: { text: "x" } } },
    ],
    ["codex", "PostToolUse.Bash", { output: "hello\n" }],
    ["codex", "PostToolUse.mcp__stamp__stamp", { output: "STAMPED stamp x" }],
    ["codex", "SubagentStop", { agent: { type: "default" }, lastMessage: "child done" }],
    ["copilot", "PreToolUse.Edit.apply_patch", { tool: { kind: "edit", paths: [at("c.txt")] } }],
    ["copilot", "PreToolUse.Write", { tool: { kind: "edit", paths: [at("b.txt")] } }],
    ["copilot", "PreToolUse.Grep", { tool: { kind: "search", pattern: "two", paths: [at(".")], glob: undefined } }],
    ["copilot", "PreToolUse.stamp-now", { tool: { kind: "mcp", server: "stamp", tool: "now" } }],
    [
      "copilot",
      "PermissionRequest.edit",
      { tool: { kind: "edit", paths: [at("b.txt")] }, sessionId: expect.stringMatching(/./) },
    ],
    ["copilot", "PermissionRequest.stamp_now", { tool: { kind: "mcp", name: "stamp-now", tool: "now" } }],
    ["copilot", "SessionStart", { source: "startup" }],
    ["copilot", "SubagentStart", { agent: { type: "demo:reviewer" } }],
  ])("%s %s", (host, name, expected) => expect(decode(host, name)).toMatchObject(expected));

  test("a subagent's task and stop are not the user's prompt and the main stop", () => {
    expect(decode("copilot", "Stop.in-subagent")).toBeUndefined();
    expect(decode("copilot", "UserPromptSubmit.in-subagent")).toBeUndefined();
  });

  test("an event that only Claude Code has keeps its own fields", () => {
    expect(decode("claude", "Notification", {}, { results: ["raw"] })).toMatchObject({
      event: "Notification",
      notification_type: "elicitation_response",
    });
  });

  test("a failed command in Copilot goes to both hooks, and one that works to PostToolUse alone", () => {
    const failed = { tool_result: { text_result_for_llm: "no\n<shellId: 0 completed with exit code 127>" } };
    expect(decode("copilot", "PostToolUse.Bash", failed)?.output).toContain("no");
    expect(decode("copilot", "PostToolUse.Bash", failed, { event: "PostToolUseFailure" })?.error).toContain("127");
    expect(decode("copilot", "PostToolUse.Bash", {}, { event: "PostToolUseFailure" })).toBeUndefined();
  });

  test("the plugin's own tools keep their names where the host respells them", () => {
    const mcpTools: HookFacts["mcpTools"] = { mcp__my_kit__add_note: ["my-kit", "add-note"] };
    expect(
      decode("codex", "PreToolUse.mcp__stamp__stamp", { tool_name: "mcp__my_kit__add_note" }, { mcpTools })?.tool,
    ).toMatchObject({ server: "my-kit", tool: "add-note" });
  });

  test("a search says where it looks", () => {
    const search = (host: HostName, tool_name: string, tool_input: object) =>
      decode(host, host === "claude" ? "PreToolUse.Read" : "PreToolUse.Grep", { tool_name, tool_input })?.tool;
    expect(search("claude", "Grep", { path: "", glob: "a,.env *.{b,c} !d" })).toMatchObject({
      paths: [at(".")],
      glob: "{a,.env,*.{b,c}}",
    });
    expect(search("claude", "Glob", { pattern: `${at("x")}/y*/*.ts` })).toMatchObject({ paths: [at("x")] });
    expect(search("copilot", "Grep", { paths: ["a", "~/b"], path: "c" })).toMatchObject({
      paths: [at("a"), at("~/b"), at("c")],
    });
    expect(() => search("copilot", "Grep", { paths: [7] })).toThrow("no valid path");
  });

  test("Copilot's Edit is a read only when it can do nothing but view", () => {
    const kind = (tool_input: object) =>
      decode("copilot", "PreToolUse.Write", { tool_name: "Edit", tool_input })?.tool?.kind;
    expect(kind({ command: "view", path: "a" })).toBe("read");
    expect(kind({ command: "view", path: "a", old_str: "b", new_str: "c" })).toBe("edit");
  });

  test("paths are absolute and have no dot segments", () => {
    expect(decode("claude", "PreToolUse.Edit", { tool_input: { file_path: "src/../.env" } })?.tool).toMatchObject({
      paths: [at(".env")],
    });
  });
});

describe("the patch reader", () => {
  test("finds an added, a moved and a deleted file", () => {
    const patch =
      "*** Begin Patch\n*** Add File: a.txt\n+a\n*** Update File: b.txt\n*** Move to: .env\n@@\n-b\n+c\n*** Delete File: c.txt\n*** End Patch";
    expect(patchPaths(patch)).toEqual(["a.txt", "b.txt", ".env", "c.txt"]);
  });

  test("finds every path, whatever the names, blanks, line ends and content", () => {
    const name = fc.string({ unit: "binary", minLength: 1 }).map((text) => `x${text.replaceAll("\n", "")}y`);
    const blank = fc.constantFrom("", " ", "\t", "\u00a0", "\u0085", "\u2003");
    const header = fc.constantFrom("Add File", "Update File", "Delete File", "Move to");
    const content = fc.array(fc.oneof(fc.string(), fc.constant("*** Add File: decoy")).map((line) => `+${line}`));
    const hunk = fc.record({ name, header, before: blank, after: blank, content });
    fc.assert(
      fc.property(fc.array(hunk), fc.constantFrom("\n", "\r\n"), (hunks, lineEnd) => {
        const lines = hunks.flatMap((each) => [
          `${each.before}*** ${each.header}: ${each.name}${each.after}`,
          ...each.content,
        ]);
        expect(patchPaths(["*** Begin Patch", ...lines, "*** End Patch"].join(lineEnd))).toEqual(
          hunks.map((each) => each.name),
        );
      }),
      { seed: 16, numRuns: 500 },
    );
  });
});
