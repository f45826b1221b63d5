// What a plugin does not use is not in its box.
import path from "node:path";
import { expect, test } from "vitest";
import { resource } from "../mcp/asking-fixture";
import { buildProject, listFiles, part } from "../support/project";

const guard = (options = "", body = "") =>
  part("Hook", `event: "PreToolUse", ${options} async run(event, context) { ${body} }`);
const tool = (body: string) =>
  part("Tool", `description: "Answers.", effect: "read-only", run: async (_input, context) => ${body}`);
const PLAIN = { "hooks/guard.ts": guard(), "tools/answer.ts": tool('"yes"') };

/** hostpack's own files in the claude box. */
async function ownFiles(files: Record<string, string>): Promise<string[]> {
  const { dist } = await buildProject(files);
  return listFiles(path.join(dist, "claude/kit")).filter((file) => /^(lib\/hostpack|server)\//.test(file));
}

const plain = await ownFiles(PLAIN);

test("a plain hook and tool get the least, and a skill gets no code", async () => {
  expect(plain).toEqual([
    "lib/hostpack/hook-extras.cjs",
    "server/index.cjs",
    "server/tools.cjs",
    "server/tools.json",
    "server/tools.lines.json",
  ]);
  expect(await ownFiles({ "skills/hi/SKILL.md": "---\ndescription: Use to greet.\n---\nHi." })).toEqual([]);
});

test.each([
  ["server/questions.cjs", { "tools/answer.ts": tool('await context.confirm("Sure?")') }],
  ["server/resources.cjs", { "resources/guide.ts": resource('uri: "kit://guide", read: () => "text"') }],
  ["server/resident.cjs", { "hooks/guard.ts": guard("resident: true,") }],
  ["lib/hostpack/background.cjs", { "hooks/guard.ts": guard("background: true,") }],
  ["lib/hostpack/claude-changes.cjs", { "hooks/guard.ts": guard("", "context.log(event.tool.changes);") }],
  ["lib/hostpack/claude-transcript.cjs", { "hooks/guard.ts": guard("", "await context.transcript();") }],
  ["lib/hostpack/hook-runtime-claude.cjs", { "hooks/stop.ts": part("Hook", 'event: "Stop", run() {}') }],
])("%s comes with its use, and alone", async (file, more) => {
  expect(await ownFiles({ ...PLAIN, ...more })).toEqual([...plain, file].sort());
});
