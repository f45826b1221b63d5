import fs from "node:fs";
import path from "node:path";
import { afterEach, describe, expect, test } from "vitest";
import { PluginTestError, ToolCallError, testPlugin } from "../../packages/testing/src/index";
import { configForAll, factsOf, HOSTS_AND_BOXES, hostsWith, supportOf } from "../support/hosts";
import { config, makeProject, part, REPOSITORY, runProgram, writeFiles } from "../support/project";

const hook = (options, before) => part("Hook", options, before);
const SETTINGS = 'import { settings } from "../settings"; import fs from "node:fs";';
const ECHO = "({ raw, ...event }) => ({ context: JSON.stringify(event) })";
const shell = (command) => ({ tool: { kind: "shell", command } });

const FAILURE = { event: "PostToolUseFailure", kind: "shell", result: "context" };
const CHILD = { event: "SubagentStart", result: "context" };
const PERMISSION = { event: "PermissionRequest", kind: "shell" };
const scopedTo = (cell) => `event: "${cell.event}", hosts: ${JSON.stringify(hostsWith(cell))}`;

const dir = makeProject({
  ...configForAll(),
  "settings.ts": `import { defineSettings } from "hostpack";
    export const settings = defineSettings({ tags: { type: "list", description: "Tags.", default: ["none"] } });`,
  "hooks/echo.ts": hook(`event: "PreToolUse", run: ${ECHO.replace("context", "deny")}`),
  "hooks/after.ts": hook(`event: "PostToolUse", run: ${ECHO}`),
  "hooks/failure.ts": hook(`${scopedTo(FAILURE)}, run: ${ECHO}`),
  "hooks/child.ts": hook(`${scopedTo(CHILD)}, run: ${ECHO}`),
  "hooks/decide.ts": hook(`event: "PreToolUse", tools: ["shell"], resident: true, run: ({ tool }) =>
    ({ d: { deny: "No." }, q: { ask: "Sure?" }, a: { allow: true }, r: { rewrite: { command: "ls" } },
       m: { message: "Psst." }, dm: { deny: "No.", message: "Psst." } })[tool.command] ?? JSON.parse(tool.command)`),
  "hooks/hide.ts": hook(`event: "PostToolUse", run: () => ({ replaceOutput: "Hidden." })`),
  "hooks/permit.ts": hook(
    `${scopedTo(PERMISSION)}, run: ({ tool }) => tool.kind === "edit" ? { deny: tool.paths[0] } : { allow: true }`,
  ),
  "hooks/prompt.ts": hook(`event: "UserPromptSubmit", run: ({ prompt }) => ({ deny: prompt })`),
  "hooks/stop.ts": hook(`event: "Stop", run: () => ({ keepGoing: "More." })`),
  "hooks/state.ts": hook(
    `event: "SessionStart", run(_event, { dataDir, projectDir, log }) { log("noted");
      fs.writeFileSync(dataDir + "/seen", projectDir); return { context: settings.tags.join("+") }; }`,
    SETTINGS,
  ),
  "hooks/script.ts": hook(
    `event: "PreToolUse", tools: ["shell"], hosts: ["claude", "codex"], command: 'node "\${PLUGIN_ROOT}/old.cjs"'`,
  ),
  "old.cjs": `console.log(JSON.stringify({ extra: 1, hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: "Old." } }))`,
  "tools/state.ts": part(
    "Tool",
    `description: "State.", effect: "read-only", output: z.array(z.string()), run: (_input, c) => { c.progress(1, 2);
      return [c.host, String(c.projectDir), fs.readFileSync(c.dataDir + "/seen", "utf8"), settings.tags.join("+"), String(++calls)]; }`,
    `${SETTINGS} let calls = 0;`,
  ),
  "tools/fail.ts": part("Tool", `description: "Fails.", effect: "write", run() { throw new ToolError("Try later."); }`),
  "tools/wait.ts": part("Tool", `description: "Waits.", effect: "write", run: () => new Promise(() => {})`),
});

const open = [];
async function start(host, options = {}) {
  open.push(await testPlugin(host, { dir, ...options }));
  return open.at(-1);
}
afterEach(() => Promise.all(open.splice(0).map((plugin) => plugin.dispose())));

describe.each(HOSTS_AND_BOXES)("as $host (box $box)", ({ host, box }) => {
  const isNative = (result) => supportOf(host, { event: "PreToolUse", kind: "shell", result }) === "native";

  test("a hook receives the event that the test gave", async () => {
    const { fire, projectDir } = await start(host, { box });
    const seen = async (name, event) => JSON.parse(Object.values(await fire(name, event))[0]);
    const paths = [path.join(projectDir, "sub/a b.txt")];
    const namesServers = factsOf(host).mcpPattern("github").includes("github");
    const calls = [
      [{ kind: "shell", command: "ls" }],
      [{ kind: "edit", path: "a b.txt" }, { paths }],
      [{ kind: "edit", path: "a b.txt", oldText: "x", content: "y" }, { paths }],
      [{ kind: "agent", agent: "helper", prompt: "Go." }],
      [{ kind: "mcp", server: "kit", tool: "state", input: { a: 1 } }],
      [
        { kind: "mcp", server: "github", tool: "merge" },
        { server: namesServers ? "github" : "", tool: "merge" },
      ],
      [{ kind: "read", path: "a b.txt" }, { paths }],
      [{ kind: "search", pattern: "x" }],
      [{ kind: "web", url: "http://127.0.0.1:9/" }],
      [{ kind: "skill", skill: "hello" }],
    ];
    for (const [tool, expected = tool] of calls.filter(
      ([{ kind }]) => supportOf(host, { event: "PreToolUse", kind }) !== "unsupported",
    ))
      expect((await seen("echo", { tool, cwd: "sub" })).tool).toMatchObject({ kind: tool.kind, ...expected });
    expect((await seen("after", { ...shell("ls"), output: "a.txt" })).output).toMatch(/^a\.txt/);
    if (supportOf(host, CHILD) !== "unsupported")
      expect(await seen("child", { agent: { type: "helper" }, sessionId: "s1" })).toMatchObject({
        agent: { type: "helper" },
        sessionId: "s1",
      });
    if (supportOf(host, FAILURE) !== "unsupported")
      expect((await seen("failure", { ...shell("ls"), error: "Gone." })).error).toMatch(/^Gone\./);
  });

  test("each result is read as this host reads it", async () => {
    const { fire, projectDir } = await start(host, { box });
    expect(await fire("decide", shell("d"))).toEqual({ deny: "No." });
    expect(await fire("decide", shell("q"))).toEqual(
      isNative("ask") ? { ask: "Sure?" } : { deny: expect.stringContaining("Sure?") },
    );
    expect(await fire("decide", shell("a"))).toEqual(isNative("allow") ? { allow: true } : {});
    expect(await fire("decide", shell("r"))).toEqual({ rewrite: { command: "ls" } });
    if (supportOf(host, { event: "PostToolUse", kind: "shell", result: "replaceOutput" }) !== "unsupported")
      expect(await fire("hide", shell("ls"))).toEqual({ replaceOutput: "Hidden." });
    if (supportOf(host, PERMISSION) !== "unsupported") {
      expect(await fire("permit", shell("ls"))).toEqual({ allow: true });
      expect(await fire("permit", { tool: { kind: "edit", path: "a" } })).toEqual({ deny: path.join(projectDir, "a") });
    }
    expect(await fire("prompt", { prompt: "Hush." })).toEqual({ deny: "Hush." });
    expect(await fire("stop")).toEqual({ keepGoing: "More." });
    expect(await fire("stop", { continued: true })).toEqual({});
    const unmatched = await fire("decide", { tool: { kind: "edit", path: "a" } });
    expect([unmatched, unmatched.called]).toEqual([{}, false]);
  });

  test("a guard that crashes does not pass for one that denies", async () => {
    const { fire } = await start(host, { box });
    await expect(fire("decide", shell("not json"))).rejects.toThrow(/The hook decide of kit failed/);
    const failed = expect.stringContaining("failed");
    expect(await fire("decide", shell("not json"), { allowFailure: true })).toEqual({
      deny: failed,
      failure: failed,
    });
  });

  test("a hook and a tool share settings and folders, and the server lasts until a restart", async () => {
    const plugin = await start(host, { box, settings: { tags: ["a", "b"] } });
    const { projectDir } = plugin;
    const started = await plugin.fire("state");
    expect([started, started.stderr]).toEqual([{ context: "a+b" }, "noted\n"]);
    const { output, progress } = await plugin.call("state");
    const told = factsOf(host).projectDirSupport.level === "unsupported" ? "undefined" : projectDir;
    expect(output).toEqual([host, told, projectDir, "a+b", "1"]);
    expect(progress).toEqual([{ progress: 1, total: 2 }]);
    expect(fs.existsSync(path.join(plugin.dataDir, "seen"))).toBe(true);
    expect((await plugin.call("state")).output.at(-1)).toBe("2");
    await plugin.restart();
    expect((await plugin.call("state")).output.at(-1)).toBe("1");
    await expect(plugin.call("fail")).rejects.toEqual(new ToolCallError("Error: Try later."));
    await expect(plugin.call("wait", {}, { signal: AbortSignal.timeout(50) })).rejects.toThrow(/timeout/);
    expect((await plugin.listTools()).map(({ name }) => name)).toEqual(["fail", "state", "wait"]);
    await plugin.dispose();
    expect(fs.existsSync(projectDir)).toBe(false);
    await expect(plugin.call("state")).rejects.toThrow("disposed");
  });
});

test("what a host does not support never passes as no opinion", async () => {
  const [claude, codex, copilot] = [await start("claude"), await start("codex"), await start("copilot")];
  await expect(codex.fire("echo", { tool: { kind: "read", path: "a" } })).rejects.toThrow(
    'Codex does not support PreToolUse on "read" tools',
  );
  await expect(codex.fire("failure", shell("ls"))).rejects.toThrow("Codex never runs the hook failure");
  await expect(claude.fire("hide", { tool: { kind: "edit", path: "a" } })).rejects.toThrow(
    "does not support replaceOutput",
  );
  await expect(copilot.fire("decide", shell("m"))).rejects.toThrow("does not support message");
  expect(await copilot.fire("decide", shell("dm"))).toEqual({ deny: "No." });
  expect(await copilot.fire("decide", shell("null"))).toEqual({});
  expect(await claude.fire("decide", shell("m"))).toEqual({ message: "Psst." });
});

test("an existing script's reply is held to each host's rules", async () => {
  expect(await (await start("claude")).fire("script", shell("ls"))).toEqual({ deny: "Old." });
  await expect((await start("codex")).fire("script", shell("ls"))).rejects.toThrow("its reply has the key extra");
});

test("a mistake in a test says what to do", async () => {
  const { fire, call } = await start("claude");
  const mistakes = [
    [() => fire("ech"), /There is no hook "ech"\. The plugin's hooks: after, /],
    [() => fire({ kind: "hook" }), /Pass the hook's name/],
    [() => fire("echo"), /Give it a call/],
    [() => fire("stop", shell("ls")), /not about a tool/],
    [() => fire("echo", { tool: { kind: "edit", paths: ["a"] } }), /needs `path`/],
    [() => call("nope"), /There is no tool/],
    [() => start("nobody"), /must be a host/],
    [() => start("claude", { box: "codex" }), /does not read the codex box/],
    [() => start("claude", { settings: { tag: "a" } }), /no setting "tag"\. It has: tags/],
  ];
  for (const [mistake, message] of mistakes) {
    const thrown = await mistake().catch((error) => error);
    expect(thrown).toBeInstanceOf(PluginTestError);
    expect(thrown.message).toMatch(message);
  }
});

test("a change to the source is built before the next test, and dist/ is neither read nor written", async () => {
  const saying = (word) => ({ "hooks/hi.ts": hook(`event: "SessionStart", run: () => ({ context: "${word}" })`) });
  const own = makeProject(saying("one"));
  expect(await (await start("codex", { dir: own })).fire("hi")).toEqual({ context: "one" });
  writeFiles(own, saying("two"));
  expect(await (await start("codex", { dir: own })).fire("hi")).toEqual({ context: "two" });
  writeFiles(own, { "hostpack.config.ts": config("nmae: 1") });
  await expect(start("codex", { dir: own })).rejects.toThrow(/does not build\.\nhostpack\.config\.ts: /);
  expect(fs.existsSync(path.join(own, "dist"))).toBe(false);
});

test("under node:test, from another folder and with no dispose, the process ends and leaves nothing", async () => {
  const own = makeProject({
    "tools/ping.ts": part("Tool", `description: "Pings.", effect: "read-only", run: () => "pong"`),
    "test/a.test.ts": `import assert from "node:assert/strict"; import { test } from "node:test";
      import { testPlugin } from "hostpack/testing"; import ping from "../tools/ping";
      test("ping", async () => assert.equal((await (await testPlugin("copilot")).call(ping)).text, "pong"));`,
    "temp/.keep": "",
  });
  fs.symlinkSync(path.join(REPOSITORY, "packages/hostpack"), path.join(own, "node_modules/hostpack"), "junction");
  const env = { PATH: process.env.PATH, TMPDIR: path.join(own, "temp") };
  const { code, stdout } = await runProgram(process.execPath, ["--import", "tsx", path.join(own, "test/a.test.ts")], {
    cwd: REPOSITORY,
    env,
  });
  expect([code, stdout]).toEqual([0, expect.stringMatching(/pass 1/)]);
  expect(fs.readdirSync(env.TMPDIR).filter((name) => name.startsWith("hostpack"))).toEqual([]);
});
