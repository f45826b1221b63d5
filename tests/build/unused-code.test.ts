// What a plugin does not use is not in its box.
import path from "node:path";
import { expect, test } from "vitest";
import { resource } from "../mcp/asking-fixture";
import { buildProject, listFiles, part, runProgram, tempFolder } from "../support/project";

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

/** The text of hostpack's own code in the claude box. */
async function ownCode(files: Record<string, string>): Promise<string> {
  const { dist, read } = await buildProject({ ...PLAIN, "bin/hi.ts": 'console.log("hi");', ...files });
  const code = listFiles(path.join(dist, "claude/kit")).filter((file) => /(?<!tools)\.cjs$/.test(file));
  return code.map((file) => read(`claude/kit/${file}`)).join("\n");
}

const plainCode = await ownCode({});
const SECRET = `import { defineSettings } from "hostpack";
const settings = defineSettings({ key: { type: "string", description: "A key.", secret: true } });`;
const toolWith = (options: string, before = "") => ({
  "tools/answer.ts": part("Tool", `description: "Answers.", effect: "read-only", ${options}`, before),
});

test.each([
  ["secrets", "[secret]", toolWith("run: () => settings.key", SECRET)],
  [
    "child processes",
    "execFileSync",
    toolWith('run: () => String(execSync("date"))', 'import { execSync } from "node:child_process";'),
  ],
  ["several hooks on an event", "node:inspector", { "hooks/second.ts": guard() }],
  ["a tool's output", "updatedToolOutput", { "hooks/after.ts": part("Hook", 'event: "PostToolUse", run() {}') }],
  ["a stop", "last_assistant_message", { "hooks/stop.ts": part("Hook", 'event: "Stop", run() {}') }],
  ["content blocks", "resource_link", toolWith('run: () => content("yes")')],
  ["an output schema", "structuredContent", toolWith("output: z.number(), run: () => 1")],
  ["resources", "resources.cjs", { "resources/guide.ts": resource('uri: "kit://guide", read: () => "text"') }],
])("the runtime's code for %s comes with its use", async (_feature, word, more) => {
  expect(plainCode).not.toContain(word);
  expect(await ownCode(more)).toContain(word);
});

test("a lone guard keeps its watchdog where the host would let the call through", async () => {
  const { read } = await buildProject(PLAIN);
  expect(read("agent-plugins/kit/lib/hostpack/hook-extras.cjs")).toContain("node:inspector");
});

test("a secret that the build never saw is blanked by a runtime without the code for secrets", async () => {
  const { dist, read } = await buildProject({ "bin/leak.ts": `${SECRET} throw new Error("bad " + settings.key);` });
  expect(read("claude/kit/lib/leak.cjs")).not.toContain('"secretKeys"');
  const { stderr } = await runProgram(process.execPath, [path.join(dist, "claude/kit/lib/leak.cjs")], {
    env: { HOME: tempFolder(), USERPROFILE: tempFolder(), KIT_KEY: "hunter2" },
  });
  expect(stderr).toContain("Error: bad [secret]");
});
