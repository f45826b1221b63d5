// What a plugin's log holds, and the command that shows it.

import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { build } from "../../packages/compiler/src/build";
import { inspect } from "../../packages/compiler/src/inspect/index";
import { readLog } from "../../packages/hostpack/src/install/read-log";
import { callResidentHook } from "../../packages/runtime/src/server/resident";
import { testPlugin } from "../../packages/testing/src/index";
import { CLI, hostpack, makeProject, part } from "../support/project";

const hook = (options, before) => part("Hook", options, before);
const shell = (command) => ({ tool: { kind: "shell", command } });
const SECRET = `-----BEGIN KEY-----\nMIIEvQ+IBADANBgkqhkiG9w0/BAQEFAASC é😀\tit's "q" \`b\` \\ (x)!~\r\nshort\n-----END KEY-----\n`;

const dir = makeProject({
  "settings.ts": `import { defineSettings } from "hostpack";
    export const settings = defineSettings({ token: { type: "string", description: "A key.", secret: true } });`,
  "hooks/answer.ts": hook(`event: "PreToolUse", tools: ["shell"], run: ({ tool }) => JSON.parse(tool.command)`),
  "hooks/strict.ts": hook(`event: "PermissionRequest", results: ["deny"], run: ({ tool }) => JSON.parse(tool.command)`),
  "hooks/a-watch.ts": hook(`event: "PostToolUse", run: ({ output }) => ({ context: output.slice(0, 6) })`),
  "hooks/hide.ts": hook(
    `event: "PostToolUse", tools: ["shell"], results: ["replaceOutput"], run: () => JSON.parse('{"replaceOutput":"Hidden"}')`,
  ),
  "hooks/chatty.ts": hook(
    `event: "Stop", run(_, { log }) { for (let i = 0; i < 200; i++) log(i, "x".repeat(20_000)); }`,
  ),
  "hooks/leaks.ts": hook(
    `event: "SessionStart", run(_, { log }) {
      const { token } = settings;
      const forms = [token, { token }, { a: [{ token }] }, new Error(token), JSON.stringify(JSON.stringify(token)), token.trim(),
        String(new URLSearchParams({ token })), encodeURIComponent(token), encodeURI(token), new URL("x:/?" + encodeURIComponent(token)),
        ...["", "a:", "ab:", "abc:"].map((user) => Buffer.from(user + token).toString("base64"))];
      for (const form of forms) { log(form); console.log(form); console.dir(form); }
    }`,
    'import { settings } from "../settings";',
  ),
  "hooks/late.ts": hook(
    `event: "UserPromptSubmit", resident: true, async run({ prompt }) {
      if (prompt === "leave") setTimeout(() => { globalThis.fired = true; throw new Error("late"); }, 200);
      while (prompt === "wait" && !globalThis.fired || prompt === "work" && !slept) { await sleep(100); var slept = true; }
      return { context: prompt + " " + threadId };
    }`,
    'import { setTimeout as sleep } from "node:timers/promises"; import { threadId } from "node:worker_threads";',
  ),
  "tools/long.ts": part("Tool", `description: "Long.", effect: "read-only", run: () => "x".repeat(60_000)`),
  "tools/crash.ts": part("Tool", `description: "Crashes.", effect: "read-only", run() { throw new Error("boom"); }`),
});

const open = [];
async function start(host, options) {
  const plugin = await testPlugin(host, { dir, ...options });
  open.push(plugin);
  const logged = () => readLog(plugin.dataDir, "kit").map(({ level, source, text }) => `${level} ${source}: ${text}`);
  return { ...plugin, logged };
}
afterAll(() => Promise.all(open.map((plugin) => plugin.dispose())));

test("a plain answer logs nothing, and a result that the host cannot honour leaves a trace", async () => {
  const { fire, logged } = await start("copilot");
  await fire("answer", shell('{"allow":true}'));
  expect(logged()).toEqual([]);
  await fire("answer", shell('{"deny":"No.","message":"Psst."}'));
  expect(logged()).toEqual([expect.stringMatching(/^warning hook answer: The host does not honour message here: /)]);
});

test("text past a host's cap is reported by the test kit and the log", async () => {
  const { fire, call, logged } = await start("claude");
  const context = (length) => shell(JSON.stringify({ context: "x".repeat(length) }));
  expect((await fire("answer", context(10_000))).context).toHaveLength(10_000);
  await expect(fire("answer", context(10_001))).rejects.toThrow("10001 characters, and the host cuts it at 10000");
  await expect(call("long")).rejects.toThrow("Claude Code cuts it at 50000");
  expect(logged()).toEqual([
    "warning PreToolUse: The context has 10001 characters, and the host cuts it at 10000.",
    "warning tool long: The result has 60000 characters, and the host cuts it at 50000.",
  ]);
  expect((await call("long", {}, { allowCut: true })).text).toHaveLength(60_000);
});

test("declared results are enforced, and decide which hooks run first", async () => {
  const { fire, fireEvent } = await start("claude");
  expect(await fire("strict", shell('{"deny":"No."}'))).toEqual({ deny: "No." });
  expect((await fire("strict", shell('{"allow":true}'), { allowFailure: true })).deny).toContain(
    'it returned "allow", which is not in its results',
  );
  expect(await fireEvent("PostToolUse", { ...shell("ls"), output: "secret" })).toEqual({
    replaceOutput: "Hidden",
    context: "Hidden",
  });
});

test("declared results replace the build's guess", async () => {
  const other = makeProject({
    "hooks/list.ts": hook(
      `event: "PreToolUse", results: ["deny"], run: ({ tool }) => void ({ allow: ["ls"] })[tool.name]`,
    ),
  });
  expect((await inspect({ dir: other })).plugins[0].code[0].uses).toEqual(["block"]);
  const { diagnostics } = await build({
    dir: makeProject({
      "hooks/edits.ts": hook(`event: "PostToolUse", tools: ["edit"], results: ["replaceOutput"], run() {}`),
      "hooks/stop.ts": hook(`event: "Stop", results: ["deny"], run() {}`),
    }),
  });
  expect(
    diagnostics
      .filter(({ severity }) => severity === "error")
      .map(({ message }) => message)
      .sort(),
  ).toEqual([
    expect.stringContaining("Claude Code does not support replaceOutput"),
    "Stop does not take the result deny.",
  ]);
});

test("the log stays within its bounds, and keeps the latest entries", async () => {
  const { fire, dataDir, logged } = await start("codex");
  await fire("chatty");
  const sizes = fs.readdirSync(dataDir).map((file) => fs.statSync(path.join(dataDir, file)).size);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(550_000);
  expect(logged().at(-1)).toMatch(/^info hook chatty: 199 x+\.\.\. and 12004 more characters$/);
});

test("a log that cannot be written changes no answer", async () => {
  const { fire, dataDir } = await start("codex", { env: { HOSTPACK_DEBUG: "1" } });
  fs.mkdirSync(path.join(dataDir, "hostpack.log"));
  expect(await fire("answer", shell('{"deny":"No."}'))).toEqual({ deny: "No." });
});

test("a secret is blanked in every spelling, also in an event that a hook without settings is sent", async () => {
  const { fire, logged } = await start("codex", { settings: { token: SECRET }, env: { HOSTPACK_DEBUG: "1" } });
  const { stderr } = await fire("leaks");
  await fire("answer", shell(JSON.stringify({ deny: SECRET })));
  expect(logged().slice(-2)).toEqual([
    expect.stringMatching(/^debug PreToolUse: Event: \{.*deny.*\[secret\]/),
    expect.stringMatching(/^debug PreToolUse: Answer, with exit code \d: \{.*deny.*\[secret\]/),
  ]);
  for (const text of [stderr, logged().join("\n")]) {
    expect(text).toContain("token=[secret]");
    expect(text).not.toMatch(/BEGIN|MIIE|short|END|[\w+/]{40}/);
  }
});

test("a resident hook's late timer does not fail the next call", async () => {
  const { fire, logged } = await start("claude");
  await fire("late", { prompt: "leave" });
  expect((await fire("late", { prompt: "wait" })).context).toBe("wait 1");
  expect(logged()).toEqual([
    expect.stringMatching(/^warning hook late: An error that changed no answer: late \(hooks\/late\.ts/),
  ]);
});

test("a hundred calls at once of a resident hook share eight threads", async () => {
  const { pluginRoot } = await start("claude");
  const facts = { plugin: "kit", resident: { late: { file: "hooks/late.cjs", timeoutSeconds: 120 } } };
  const call = () => callResidentHook(facts, pluginRoot, { hook: "late", text: { cwd: "/", prompt: "work" } });
  const answers = await Promise.all(Array.from({ length: 100 }, call));
  const threads = answers.map(({ content }) => JSON.parse(content[0].text).hookSpecificOutput.additionalContext);
  expect(new Set(threads).size).toBeLessThanOrEqual(8);
});

test("hostpack logs shows the failures of hooks and tools, and follows new ones", async () => {
  const { fire, call, home } = await start("codex");
  const options = { cwd: dir, env: { PATH: process.env.PATH, HOME: home, USERPROFILE: home } };
  await fire("answer", shell("\u001b[31m"), { allowFailure: true });
  await expect(call("crash")).rejects.toThrow("boom");
  const { stdout } = await hostpack(["logs"], options);
  expect(stdout).toMatch(
    /^\S+Z error codex kit hook answer: The hook answer of kit failed: .*\(hooks\/answer\.ts:2\)\n.* tool crash: .*boom/,
  );
  expect(stdout).not.toContain("\u001b");
  expect(JSON.parse((await hostpack(["logs", "--host", "claude", "--json"], options)).stdout).entries).toEqual([]);

  const follower = spawn(process.execPath, [CLI, "logs", "--follow", "--json"], options);
  onTestFinished(() => void follower.kill());
  let followed = "";
  follower.stdout.on("data", (text) => {
    followed += text;
  });
  const sources = () =>
    followed
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).source);
  await vi.waitFor(() => expect(sources()).toHaveLength(2), 120_000);
  await fire("strict", shell("{"), { allowFailure: true });
  await vi.waitFor(() => expect(sources()).toEqual(["hook answer", "tool crash", "hook strict"]), 60_000);
});
