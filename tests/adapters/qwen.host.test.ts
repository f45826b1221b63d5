// The example adapter in the real Qwen Code: each part and hook result, and the commands that install a box.
import fs from "node:fs";
import path from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { inspect } from "../../packages/compiler/src/inspect/inspect";
import { createHostSandbox, runInHost, step } from "../../packages/hostpack/dist/testing.js";
import { verify } from "../../packages/release/src";
import { GUARDED } from "../launch/machines";
import { commit, git, initRepository, manifest, release, serveGit, skill } from "../release/support";
import { buildProject, hostpack, part, runProgram, writeFiles } from "../support/project";
import { qwenConfig, qwenProgram, qwenProject } from "./support";

beforeAll(() => {
  process.env.HOSTPACK_QWEN_BIN = qwenProgram();
});

const hook = (event: string, run: string, options = "") => part("Hook", `event: "${event}", ${options} run: ${run}`);
const tool = (run: string) => part("Tool", `description: "Answers.", effect: "read-only", run: ${run}`);
const LONG = "a_tool_whose_name_is_longer_than_this_host_allows_for_any_tool";

test("every kind of part works, and so does each hook result that needs no terminal", async () => {
  const dir = qwenProject({
    "hostpack.config.ts": qwenConfig('mcpServers: { far: { url: "https://example.invalid/mcp" } }'),
    "skills/hello/SKILL.md": skill("SKILL-BODY"),
    "commands/ship.md": "---\ndescription: Ships.\n---\nCOMMAND-BODY",
    "agents/scout.ts": part("Agent", 'description: "Looks.", tools: ["shell"], body: "AGENT-BODY"'),
    "tools/where.ts": tool("(_, { projectDir }) => projectDir"),
    [`tools/${LONG}.ts`]: tool('() => "LONG-RAN"'),
    "hooks/start.ts": hook("SessionStart", '() => ({ context: "START-CONTEXT" })'),
    "hooks/prompt.ts": hook(
      "UserPromptSubmit",
      '({ prompt }) => prompt === "no" ? { deny: "No." } : { context: "PROMPT-" + prompt }',
    ),
    "hooks/long.ts": hook("PreToolUse", '() => ({ deny: "LONG-DENIED" })', `tools: [ref.tool("${LONG}")],`),
    "hooks/guard.ts": hook(
      "PreToolUse",
      `({ tool }) => { if (tool.command === "touch hang") return (async () => { await 0; for (;;); })();
        if (tool.command === "touch asked") return { ask: "Sure?" };
        if (tool.command?.includes("secret") || tool.paths?.[0].endsWith(".env")) return { deny: "DENIED" }; }`,
      'tools: ["shell", "edit"], timeout: 5,',
    ),
    "hooks/after.ts": hook(
      "PostToolUse",
      '({ output }) => output.includes("RAW") ? { replaceOutput: "REPLACED" } : { context: "AFTER-CONTEXT" }',
      'tools: ["read", "search"],',
    ),
    "hooks/failure.ts": hook("PostToolUseFailure", '() => ({ context: "FAILURE-CONTEXT" })'),
    "hooks/sub-stop.ts": hook("SubagentStop", '() => ({ keepGoing: "SUB-AGAIN" })'),
    "hooks/stop.ts": hook("Stop", '() => ({ keepGoing: "MAIN-AGAIN" })'),
  });
  const [ok, denied] = [{ expect: "ok" }, { expect: "denied" }] as const;
  const run = await runInHost({
    ...{ host: "qwen", dir, prompt: "go", timeout: 300_000 },
    files: { "a.txt": "alpha", "raw.txt": "RAW-TEXT" },
    stubs: { far: { tools: { ping: () => "STUB-PONG" } } },
    steps: [
      step.tool("where", {}, ok),
      step.skill("hello", ok),
      step.skill("ship", ok),
      step.tool("ping", {}, { server: "far", ...ok }),
      step.tool(LONG, {}, denied),
      step.write(".env", "KEY=1", denied),
      step.raw("write_file", { file_path: ".env ", content: "KEY=1" }, { expect: "failed" }),
      step.raw("monitor", { command: "touch secret" }, denied),
      step.shell("touch hang", denied),
      step.shell("exit 3", { expect: "failed" }),
      step.edit("a.txt", "alpha", "beta", ok),
      step.search("beta", ok),
      step.read("raw.txt"),
      step.shell("touch asked", denied),
      step.agent({ name: "scout", steps: [step.shell("touch secret", { expect: "failed" })], ...ok }),
      step.prompt("no", denied),
    ],
  });
  expect(run.steps[0].output).toBe(run.project);
  expect(run.steps.at(-2).steps[0].output).toBe("DENIED");
  expect(run.files).toEqual({ "a.txt": "beta", "raw.txt": "RAW-TEXT" });
  const marks = ["SKILL-BODY", "COMMAND-BODY", "AGENT-BODY", "STUB-PONG", "START-CONTEXT", "PROMPT-go", "LONG-DENIED"];
  for (const mark of [...marks, "REPLACED", "AFTER-CONTEXT", "FAILURE-CONTEXT", "SUB-AGAIN", "MAIN-AGAIN"])
    expect.soft(run.received.includes(mark), mark).toBe(true);
  expect(run.received).not.toMatch(/RAW-TEXT|PROMPT-(?!go)/);
  expect(run.refused).toEqual([]);

  // What inspect counts as standing context is what the model was sent.
  const sent = [run.received, ...run.offered.agents.map(({ listing }) => listing)].join("\n");
  const { items } = (await inspect({ dir })).plugins[0].costs[0].standing;
  expect(items.map(({ kind }) => kind)).toEqual(["skill", "command", "agent", "server", "tool", "tool"]);
  expect(items.filter(({ text }) => !sent.includes(text))).toEqual([]);
}, 400_000);

async function openSandbox(dir: string) {
  const sandbox = await createHostSandbox("qwen", { dir });
  onTestFinished(() => sandbox.dispose());
  return sandbox;
}

test("install, doctor and uninstall manage a plugin that has no marketplace", async () => {
  const files = { "skills/hello/SKILL.md": skill("One."), "tools/t.ts": tool('() => "T"') };
  const [dir, other] = [qwenProject(files), qwenProject(files)];
  const { env, home } = await openSandbox(dir);
  async function command(cwd: string, ...args: string[]) {
    const [host] = JSON.parse((await hostpack([...args, "--host", "qwen", "--json"], { cwd, env })).stdout).hosts;
    return { ...host, codes: host.diagnostics.map(({ code }) => code) };
  }
  const installed = path.join(home, ".qwen/extensions/kit/skills/hello/SKILL.md");

  expect(await command(other, "install")).toMatchObject({ plugins: ["kit"], codes: [] });
  expect(await command(dir, "install")).toMatchObject({ commands: [], codes: ["marketplace-taken"] });
  expect(await command(dir, "uninstall")).toMatchObject({ commands: [], codes: [] });
  expect(await command(dir, "install", "--replace")).toMatchObject({ plugins: ["kit"], codes: [] });
  writeFiles(dir, { "skills/hello/SKILL.md": skill("Two.") });
  expect((await command(dir, "doctor")).plugins).toMatchObject([{ status: "stale", servers: [{ tools: 1 }] }]);
  expect(await command(dir, "install")).toMatchObject({ plugins: ["kit"], codes: [] });
  expect(fs.readFileSync(installed, "utf8")).toContain("Two.");
  expect(await command(dir, "uninstall")).toMatchObject({ commands: ["qwen extensions uninstall kit"], codes: [] });
  expect(fs.existsSync(installed)).toBe(false);
}, 400_000);

test("the commands that a release prints install it and update it", async () => {
  const files = { ".gitignore": "node_modules\ndist\n", "skills/hello/SKILL.md": skill("One.") };
  const dir = initRepository({}, qwenProject(files));
  git(dir, "remote", "add", "origin", (await serveGit("kits")).url);
  const { env, home } = await openSandbox(dir);
  async function follow(kind: "install" | "update") {
    for (const [program, ...args] of (await release({ dir, push: true })).plugins[0].hosts[0][kind])
      expect(await runProgram(program, args, { cwd: home, env, input: "y\n" })).toMatchObject({ code: 0 });
    return verify({ dir: path.join(home, ".qwen/extensions/kit"), from: dir });
  }
  expect(await follow("install")).toMatchObject({ ok: true, boxes: [{ version: "1.0.0" }] });
  commit(dir, { "package.json": manifest("1.0.1"), "skills/hello/SKILL.md": skill("Two.") });
  expect(await follow("update")).toMatchObject({ ok: true, boxes: [{ version: "1.0.1" }] });
});

test("the claude box's guard holds too, though Qwen Code drops args and ignores onFailure", async () => {
  const { dist } = await buildProject(GUARDED);
  const sandbox = await createHostSandbox("qwen", { dir: qwenProject({}) });
  onTestFinished(() => sandbox.dispose());
  expect(await sandbox.exec(["extensions", "install", `${dist}:kit`, "--consent"])).toMatchObject({ exitCode: 0 });
  const run = await sandbox.run({
    steps: ["allowed", "forbidden", "crash"].map((file) => step.shell(`touch ${file}`)),
  });
  expect(run.steps[1]).toMatchObject({ status: "denied", text: expect.stringContaining("NOT-THAT") });
  expect(Object.keys(run.files)).toEqual(["allowed"]);
});
