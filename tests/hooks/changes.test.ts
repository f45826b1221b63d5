import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { testPlugin } from "../../packages/testing/src/index";
import { codecs } from "../support/codecs";
import { buildProject, listFiles, part, tempFolder, writeFiles } from "../support/project";

const cwd = tempFolder();
const notebook = JSON.stringify({ cells: [{ id: "c1", source: ["old\n", "cell"] }, { source: "second" }] });
writeFiles(cwd, { "a.txt": "one\n", "wide.txt": Buffer.from("\ufeffwide", "utf16le"), "n.ipynb": notebook });

async function changesOf(host, tool_name: string, tool_input: unknown, event = "PreToolUse", more = {}) {
  const { changes } = await import(`../../packages/hosts/src/${host}/runtime.ts`);
  const facts = { plugin: "p", toRoot: "..", hook: "h", event, results: [], timeoutSeconds: 1 };
  const found = changes(codecs[host].decode(facts, { cwd, tool_name, tool_input, ...more }));
  return found.map(({ op, path: file, from, added, removed }) =>
    [op, ...[from ?? [], file].flat().map((each) => path.relative(cwd, each)), added, removed].join("|"),
  );
}

const patch = (...lines: string[]) => ["*** Begin Patch", ...lines, "*** End Patch\n"].join("\n");
const edits = [
  { old_string: "a", new_string: "b" },
  { old_string: "c", new_string: "d" },
];

test.each([
  ["claude", "Write", { file_path: "b.txt", content: "x" }, "add|b.txt|x|"],
  ["claude", "Write", { file_path: "a.txt", content: "" }, "update|a.txt||one\n"],
  ["claude", "Write", { file_path: "wide.txt", content: "x" }, "update|wide.txt|x|wide"],
  ["claude", "Edit", { file_path: "a.txt", old_string: "one", new_string: "two" }, "update|a.txt|two|one"],
  ["claude", "Edit", { file_path: "b.txt", old_string: "", new_string: "x" }, "add|b.txt|x|"],
  ["claude", "MultiEdit", { file_path: "a.txt", edits }, "update|a.txt|b\nd|a\nc"],
  [
    "claude",
    "NotebookEdit",
    { notebook_path: "n.ipynb", cell_id: "c1", new_source: "x" },
    "update|n.ipynb|x|old\ncell",
  ],
  [
    "claude",
    "NotebookEdit",
    { notebook_path: "n.ipynb", cell_id: "cell-1", new_source: "x", edit_mode: "delete" },
    "update|n.ipynb||second",
  ],
  [
    "claude",
    "NotebookEdit",
    { notebook_path: "n.ipynb", cell_id: "c1", new_source: "x", edit_mode: "insert" },
    "update|n.ipynb|x|",
  ],
  ["claude", "Delete", { file_path: "a.txt" }, "delete|a.txt||one\n"],
  ["copilot", "Write", { path: "b.txt", file_text: "x" }, "add|b.txt|x|"],
  ["copilot", "Edit", { path: "a.txt", old_str: "one" }, "update|a.txt||one"],
  ["copilot", "Edit", { command: "insert", path: "a.txt", insert_line: 0, new_str: "x" }, "update|a.txt|x|"],
  ["copilot", "Edit", { command: "create", path: "b.txt", file_text: "x" }, "add|b.txt|x|"],
  ["copilot", "Edit", patch("*** Add File: b.txt", "+x\r+y"), "add|b.txt|x\ny\n|"],
  ["codex", "apply_patch", { command: patch("*** Add File: b\t.txt", "+x\r+y") }, "add|b.txt|x\r+y\n|"],
  ["codex", "apply_patch", { command: patch("*** Add File: a.txt", "+x") }, "update|a.txt|x\n|one\n"],
])("%s %s %j", async (host, name, input, expected) => expect(await changesOf(host, name, input)).toEqual([expected]));

test.each(["\n", "\r\n"])("a patch of several files, with lines that end in %j", async (end) => {
  const text = patch(
    ...["*** Add File: b.txt", "+*** Delete File: decoy", "+", "*** Delete File: a.txt", "*** Update File: c.txt"],
    ...["@@ def f():", " kept", "-one", "+two", "", "@@", "--- three", "+++ four", "*** End of File"],
    ...["*** Update File: d.txt", "*** Move to: e.txt", "@@", "+five"],
  ).replaceAll("\n", end);
  const expected = [
    "add|b.txt|*** Delete File: decoy\n\n|",
    "delete|a.txt||one\n",
    "update|c.txt|two\n++ four|one\n-- three",
    "move|d.txt|e.txt|five|",
  ];
  expect(await changesOf("codex", "apply_patch", { command: text })).toEqual(expected);
  expect(await changesOf("copilot", "Edit", text)).toEqual(expected);
});

test("after the edit, the old text is what the host reports, and not what is on the disk", async () => {
  const after = (tool_response) =>
    changesOf("claude", "Write", { file_path: "a.txt", content: "one\n" }, "PostToolUse", { tool_response });
  expect(await after({ originalFile: null })).toEqual(["add|a.txt|one\n|"]);
  expect(await after({ originalFile: "zero" })).toEqual(["update|a.txt|one\n|zero"]);
});

test.each([
  ["claude", "Write", { file_path: "a.txt", text: "x" }, "no valid content"],
  ["claude", "Edit", { file_path: "a.txt", old_string: "one" }, "no valid text"],
  ["claude", "MultiEdit", { file_path: "a.txt", edits: [] }, "no valid edit"],
  ["copilot", "Edit", { path: "a.txt", replacement: "x" }, "no valid edit"],
  ["codex", "apply_patch", { command: patch("*** Add File: b.txt", "unmarked") }, "line 3 of the patch"],
  ["codex", "apply_patch", { command: patch("+early", "*** Add File: b.txt") }, "line 2 of the patch"],
  ["codex", "apply_patch", { command: patch("*** Update File: a", " *** Add File: b", "+x") }, "line 3 of the patch"],
])("%s cannot read %s %j", (host, name, input, why) => expect(changesOf(host, name, input)).rejects.toThrow(why));

describe("in a box", () => {
  let built: Awaited<ReturnType<typeof buildProject>>;
  beforeAll(async () => {
    const reports = "run: ({ tool }) => ({ deny: JSON.stringify(tool.changes) })";
    built = await buildProject({
      "hooks/before.ts": part("Hook", `event: "PreToolUse", tools: ["edit"], ${reports}`),
      "hooks/asked.ts": part("Hook", `event: "PermissionRequest", tools: ["edit"], ${reports}`),
      "hooks/paths.ts": part(
        "Hook",
        'event: "PreToolUse", run: ({ tool }) => ({ context: JSON.stringify({ ...tool }) })',
      ),
    });
  });

  test.each(["claude", "codex", "copilot"])("the simulator of %s gives the same changes", async (host) => {
    const plugin = await testPlugin(host, { dir: built.dir });
    const file = path.join(plugin.projectDir, "a.txt");
    for (const hook of ["before", "asked"]) {
      const fire = async (call) =>
        JSON.parse((await plugin.fire(hook, { tool: { kind: "edit", path: "a.txt", ...call } })).deny ?? "");
      expect(await fire({ content: "x\n" })).toEqual([{ path: file, op: "add", added: "x\n", removed: "" }]);
      expect(await fire({ oldText: "x", content: "y" })).toEqual([
        { path: file, op: "update", added: "y", removed: "x" },
      ]);
    }
    await plugin.dispose();
  });

  test("an edit that cannot be read fails only the hook that asks for its changes", async () => {
    const plugin = await testPlugin("claude", { dir: built.dir });
    const tool = { name: "Write", input: { file_path: "a.txt" } };
    expect(await plugin.fire("before", { tool }, { allowFailure: true })).toMatchObject({
      deny: expect.stringContaining("no valid content"),
    });
    expect((await plugin.fire("paths", { tool })).context).toContain("a.txt");
    await plugin.dispose();
  });

  test("the reader ships only for a plugin that uses it", async () => {
    const { dist } = await buildProject({ "hooks/paths.ts": part("Hook", 'event: "PreToolUse", run() {}') });
    const readers = (dir: string) => listFiles(dir).filter((file) => file.endsWith("-changes.cjs"));
    expect(readers(built.dist)).toContain("claude/kit/lib/hostpack/claude-changes.cjs");
    expect(readers(dist)).toEqual([]);
  });
});
