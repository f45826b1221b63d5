// What only Claude Code has.
import path from "node:path";
import { expect, test } from "vitest";
import { build } from "../../../packages/compiler/src/build";
import { createHostSandbox, runInHost, step } from "../../../packages/testing/src/index";
import { buildProject, config, makeProject, part, REPOSITORY, tempFolder } from "../../support/project";

const LANGUAGE_SERVER = `let buffer = Buffer.alloc(0);
const send = (message) => { const text = JSON.stringify({ jsonrpc: "2.0", ...message }); process.stdout.write("Content-Length: " + Buffer.byteLength(text) + "\\r\\n\\r\\n" + text); };
process.stdin.on("data", (chunk) => {
  buffer = Buffer.concat([buffer, chunk]);
  for (let header; (header = /^Content-Length: (\\d+)\\r\\n\\r\\n/.exec(buffer)) && buffer.length >= header[0].length + Number(header[1]); ) {
    const { id, method } = JSON.parse(buffer.subarray(header[0].length, header[0].length + Number(header[1])));
    buffer = buffer.subarray(header[0].length + Number(header[1]));
    if (method === "exit") process.exit();
    const result = { initialize: { capabilities: { textDocumentSync: 1, hoverProvider: true } }, "textDocument/hover": { contents: "HOVER-FROM-LSP" } }[method];
    if (id !== undefined) send({ id, result: result ?? null });
  }
});`;
const NATIVE = {
  "native/claude/.lsp.json": JSON.stringify({
    foo: { command: "node", args: ["${CLAUDE_PLUGIN_ROOT}/lsp.cjs"], extensionToLanguage: { ".foo": "foo" } },
  }),
  "native/claude/lsp.cjs": LANGUAGE_SERVER,
  "native/claude/output-styles/terse.md":
    "---\nname: terse\ndescription: Terse.\nforce-for-plugin: true\n---\nSTYLE-TERSE\n",
  "native/claude/monitors/monitors.json": JSON.stringify([
    { name: "clock", command: "date", description: "Tells the time." },
  ]),
};

test("a language server and an output style from native/claude work", async () => {
  const { dist } = await buildProject(NATIVE);
  const hover = step.raw("LSP", { operation: "hover", filePath: "a.foo", line: 1, character: 1 });
  const run = await runInHost({
    host: "claude",
    dist,
    files: { "a.foo": "word" },
    env: { ENABLE_TOOL_SEARCH: "false" },
    steps: [step.read("a.foo"), hover],
  });
  expect(run.steps[1]?.text).toContain("HOVER-FROM-LSP");
  expect(JSON.stringify(run.requests[0]?.body)).toContain("STYLE-TERSE");
});

test("its own events reach typed hooks, with their fields and answers", async () => {
  const events = [
    "Setup",
    "InstructionsLoaded",
    "UserPromptExpansion",
    "MessageDisplay",
    "TaskCreated",
    "TaskCompleted",
  ];
  const record =
    'run({ raw, ...event }, { projectDir }) { fs.appendFileSync(projectDir + "/seen", JSON.stringify(event) + "\\n"); }';
  const hook = (event: string, run: string) =>
    part("Hook", `event: "${event}", hosts: ["claude"], ${run}`, 'import fs from "node:fs";');
  const { dist } = await buildProject({
    ...Object.fromEntries(events.map((event) => [`hooks/${event}.ts`, hook(event, record)])),
    "hooks/batch.ts": hook(
      "PostToolBatch",
      "run: ({ tool_calls }) => ({ context: `BATCH-${tool_calls[0].tool_name}` })",
    ),
    "hooks/tree.ts": hook(
      "WorktreeCreate",
      "run({ name }, { projectDir }) { fs.mkdirSync(`${projectDir}/trees/${name}`, { recursive: true }); return { raw: `${projectDir}/trees/${name}` }; }",
    ),
    "commands/go.md": "---\ndescription: Goes.\n---\nGo.\n",
  });
  const tasks = [
    step.raw("TaskCreate", { subject: "Do it", description: "A task" }),
    step.raw("TaskUpdate", { taskId: "1", status: "completed" }),
  ];
  const steps = [step.invoke("go", { args: "now" }), ...tasks, step.raw("EnterWorktree", { name: "w1" })];
  const run = await runInHost({
    host: "claude",
    dist,
    steps,
    args: ["--init"],
    model: "claude-haiku-4-5",
    files: { "CLAUDE.md": "Rules." },
    allow: ["not-offered"],
  });
  const seen = Object.fromEntries(
    (run.files.seen ?? "")
      .trim()
      .split("\n")
      .map((line) => [JSON.parse(line).event, JSON.parse(line)]),
  );
  expect(Object.keys(seen).sort()).toEqual([...events].sort());
  expect(seen).toMatchObject({ UserPromptExpansion: { command_args: "now" }, TaskCreated: { task_subject: "Do it" } });
  expect(run.received).toContain("BATCH-TaskCreate");
  expect(run.steps[3]?.text).toContain("trees/w1");
});

test("a dependency is installed with the plugin that needs it", async () => {
  const skill = "---\ndescription: Use it.\n---\nText.\n";
  const manifest = '{ "version": "1.0.0" }';
  const { dist } = await buildProject({
    "hostpack.config.ts":
      'import { defineMarketplace } from "hostpack"; export default defineMarketplace({ name: "both", owner: "Us", plugins: ["plugins/*"] });',
    "plugins/kit/hostpack.config.ts": config('claude: { dependencies: ["base"] }'),
    "plugins/kit/package.json": manifest,
    "plugins/base/hostpack.config.ts": config().replace('"kit"', '"base"'),
    "plugins/base/package.json": manifest,
    "plugins/base/skills/ground/SKILL.md": skill,
  });
  const run = await runInHost({ host: "claude", dist, plugin: "kit", steps: [step.skill("ground")] });
  expect(run.steps[0]?.status).toBe("ok");
});

test("claude plugin validate --strict passes lab-kit, and a plugin that uses everything", async () => {
  const everything = makeProject({
    ...NATIVE,
    "hostpack.config.ts": config(
      'displayName: "Kit", mcpServers: { docs: { url: "https://example.com/mcp", bearerTokenEnv: "TOKEN" } }',
    ),
    "hooks/guard.ts": part(
      "Hook",
      'event: "PreToolUse", resident: true, claude: { if: "Bash(git *)" }, run() {}',
      `import { defineSettings } from "hostpack"; defineSettings({ key: { type: "string", description: "d", secret: true, required: true }, mode: { type: "string", description: "d", options: ["a", "b"], default: "a" },
        n: { type: "number", description: "d", default: 1, min: 0, max: 2 }, on: { type: "boolean", description: "d" }, tags: { type: "list", description: "d", default: ["a"] } });`,
    ),
  });
  const sandbox = await createHostSandbox("claude");
  try {
    for (const [dir, name] of [
      [path.join(REPOSITORY, "examples/lab-kit"), "lab-kit"],
      [everything, "kit"],
    ] as const) {
      const { out } = await build({ dir, out: tempFolder() });
      for (const target of [out, path.join(out, "claude", name)]) {
        const { exitCode, stdout } = await sandbox.exec(["plugin", "validate", "--strict", target]);
        expect(exitCode, stdout).toBe(0);
      }
    }
  } finally {
    await sandbox.dispose();
  }
});
