import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { build } from "../../packages/compiler/src/build";
import { testPlugin } from "../../packages/testing/src/index";
import { buildProject, makeProject, part, runProgram, tempFolder, writeFiles } from "../support/project";

const state = (name, scope, initial = "[]") =>
  `import { defineState } from "hostpack"; export const ${name} = defineState({ name: "${name}", scope: "${scope}", initial: ${initial} });`;
const IMPORTS = `import fs from "node:fs"; import { seen } from "../seen"; import { here } from "../here"; import { mine } from "../mine";
  const states = { seen, here, mine };`;

let project: Awaited<ReturnType<typeof buildProject>>;
beforeAll(async () => {
  project = await buildProject({
    "seen.ts": state("seen", "session"),
    "here.ts": state("here", "project"),
    "mine.ts": state("mine", "user"),
    // The prompt is the test's own code.
    "hooks/act.ts": part(
      "Hook",
      `event: "UserPromptSubmit", async run({ prompt }) {
        return { context: JSON.stringify(await new Function("states", "fs", "with (states) return " + prompt)(states, fs)) }; }`,
      IMPORTS,
    ),
    "hooks/slow.ts": part(
      "Hook",
      `event: "PostToolUse", resident: true, timeout: 1, async run({ sessionId, output }) {
        await new Promise((resolve) => setTimeout(resolve, 20));
        await seen.update((all) => { while (output === "hang"); return [...all, sessionId]; }); }`,
      IMPORTS,
    ),
    "tools/add.ts": part(
      "Tool",
      `description: "Adds.", effect: "write", input: z.object({ word: z.string() }), async run({ word }) {
        await new Promise((resolve) => setTimeout(resolve, 20));
        return JSON.stringify(await Promise.all(Object.values(states).map((each) => each.update((all) => [...all, word])))); }`,
      IMPORTS,
    ),
  });
});

/** Runs the built hook as Claude Code would. */
function session(data = tempFolder(), id = "one", cwd = project.dir) {
  const args = [path.join(project.dist, "claude/kit/hooks/act.cjs")];
  const env = { CLAUDE_PLUGIN_DATA: data, CLAUDE_PROJECT_DIR: cwd };
  const payload = (prompt) => JSON.stringify({ session_id: id, cwd, prompt });
  return {
    data,
    file: path.join(data, `state/session/${id}/seen.json`),
    async run(code) {
      const answer = JSON.parse((await runProgram(process.execPath, args, { env, input: payload(code) })).stdout);
      return answer.systemMessage ?? JSON.parse(answer.hookSpecificOutput.additionalContext);
    },
    /** Resolves when the hook is inside an update, where it stays until `gate` exists. */
    async hold(gate) {
      const child = spawn(process.execPath, args, { env });
      onTestFinished(() => void child.kill("SIGKILL"));
      const wait = `fs.writeSync(2, "in"); while (!fs.existsSync(${JSON.stringify(gate)})) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);`;
      child.stdin.end(payload(`seen.update((all) => { ${wait} return [...all, "held"]; })`));
      await once(child.stderr, "data");
      return child;
    },
  };
}
const add = (word, to = "seen") => `${to}.update((all) => [...all, ${JSON.stringify(word)}])`;

async function start(host, options = {}) {
  const plugin = await testPlugin(host, { dir: project.dir, ...options });
  onTestFinished(plugin.dispose);
  return plugin;
}

test("fifty processes updating one state lose nothing", async () => {
  const { run, file } = session();
  const words = Array.from({ length: 50 }, (_, process) => Array.from({ length: 10 }, (_, n) => `${process}.${n}`));
  await Promise.all(words.map((own) => run(`Promise.all([${own.map((word) => add(word))}]).then(() => 0)`)));
  const { format, value } = JSON.parse(fs.readFileSync(file, "utf8"));
  expect([format, value.sort()]).toEqual([1, words.flat().sort()]);
  expect(fs.readdirSync(`${file}.lock`)).toEqual([]);
});

test("a process that is killed midway blocks nobody and changes nothing", async () => {
  const { run, hold, data, file } = session();
  await run(add("before"));
  const child = await hold(path.join(data, "never"));
  child.kill("SIGKILL");
  await once(child, "exit");
  expect(fs.readdirSync(`${file}.lock`)).toHaveLength(1);
  expect(await run(add("after"))).toEqual(["before", "after"]);
});

test("a process that stalls is passed, and then starts again from the newer value", async () => {
  const { run, hold, data } = session();
  const child = await hold(path.join(data, "go"));
  expect(await run(add("quick"))).toEqual(["quick"]);
  writeFiles(data, { go: "" });
  await once(child, "exit");
  expect(await run("seen.get()")).toEqual(["quick", "held"]);
});

test("a file that cannot be used is named and kept, and one that was mended in any encoding is read", async () => {
  const { run, file } = session();
  await run(add("a"));
  const cases = { '{"format":1,"val': "damaged", "": "damaged", "[]": "damaged", '{"format":2,"value":0}': "newer" };
  for (const [text, word] of Object.entries(cases)) {
    fs.writeFileSync(file, text);
    for (const code of [add("b"), "seen.get()"])
      expect(await run(code)).toMatch(new RegExp(`state seen .*${word}.*seen\\.json was left as it is`));
    expect(fs.readFileSync(file, "utf8")).toBe(text);
  }
  for (const encoding of ["utf8", "utf16le"] as const) {
    fs.writeFileSync(file, '\uFEFF{"format":1,"value":["é"]}\r\n', encoding);
    expect(await run("seen.get()")).toEqual(["é"]);
  }
});

test("a change that fails, or gives what JSON cannot hold, leaves the value", async () => {
  const { run } = session();
  await run(add("a"));
  const changes = ["() => {}", "async (all) => all", "() => ({ a: new Set() })", "() => [NaN]", "() => null.a"];
  const reasons = await run(
    `Promise.all([${changes}].map((change) => seen.update(change).catch(({ message }) => message)))`,
  );
  expect(reasons.join("\n")).toMatch(/is Undefined.\n.*is Promise.\n.*at "a" it has Set.\n.*it has NaN.\n.*of null/);
  expect(await run("seen.get()")).toEqual(["a"]);
});

test("each scope has its own file, and old sessions are cleared away", async () => {
  const { run, data, file } = session();
  const all = (word) => `Promise.all([${["seen", "here", "mine"].map((to) => add(word, to))}])`;
  await run(all("a"));
  const link = path.join(tempFolder(), "link");
  fs.symlinkSync(project.dir, link, "junction");
  expect(await session(data, "two", link).run(all("b"))).toEqual([["b"], ["a", "b"], ["a", "b"]]);
  const hash = createHash("sha256").update(project.dir).digest("hex").slice(0, 32);
  for (const each of [`project/${hash}/here.json`, "user/mine.json"])
    expect(fs.readFileSync(path.join(data, "state", each), "utf8")).toBe('{"format":1,"value":["a","b"]}\n');

  const daysAgo = (days) => new Date(Date.now() - days * 86_400_000);
  fs.utimesSync(path.dirname(file), daysAgo(31), daysAgo(31));
  fs.utimesSync(path.join(data, "state/session/two"), daysAgo(29), daysAgo(29));
  expect(await session(data, "a/b", tempFolder()).run(all("c"))).toEqual([["c"], ["c"], ["a", "b", "c"]]);
  expect(fs.readdirSync(path.join(data, "state/session")).sort()).toEqual([
    expect.stringMatching(/^[\da-f]{32}$/),
    "two",
  ]);
});

test.each(["claude", "codex", "copilot"])(
  "as %s, one server keeps sessions apart, from the state given",
  async (host) => {
    const { call, fire, readState } = await start(host, { state: { seen: ["given"], mine: ["old"] } });
    const tool = { kind: "shell", command: "ls" };
    await Promise.all([
      ...["a", "b"].map((sessionId) => call("add", { word: sessionId }, { sessionId })),
      ...["a", "b"].map((sessionId) => fire("slow", { tool, sessionId })),
    ]);
    expect(await readState("seen", { sessionId: "a" })).toEqual(["a", "a"]);
    expect(await readState("seen", { sessionId: "b" })).toEqual(["b", "b"]);
    expect(JSON.parse((await call("add", { word: "c" })).text)[0]).toEqual(["given", "c"]);
    expect((await readState("here")).sort()).toEqual(["a", "b", "c"]);
    expect((await readState("mine")).sort()).toEqual(["a", "b", "c", "old"]);
    await expect(readState("sean")).rejects.toThrow('kit has no state "sean". It has: seen, here, mine.');
  },
);

test("a resident hook whose thread is ended midway does not block the next", async () => {
  const { fire, readState } = await start("claude");
  const tool = { kind: "shell", command: "ls" };
  expect((await fire("slow", { tool, output: "hang" }, { allowFailure: true })).failure).toContain("hung");
  await expect.poll(() => fire("slow", { tool }), { timeout: 60_000 }).toEqual({});
  expect(await readState("seen")).toContain("test-session");
});

test("the build refuses a second state of one name, and wrong options", async () => {
  const hook = (source) => part("Hook", 'event: "Stop", run() {}', source);
  const { diagnostics } = await build({
    dir: makeProject({
      "hooks/a.ts": hook(state("twin", "user")),
      "hooks/b.ts": hook(state("Twin", "session")),
      "hooks/c.ts": hook(state("odd", "forever")),
      "hooks/d.ts": hook(state("set", "user", "new Set()")),
    }),
  });
  expect(diagnostics.map(({ code, file, message }) => `${code} ${file} ${message}`).sort()).toEqual([
    expect.stringMatching(/^load-failed hooks\/d.ts .*initial value of the state set must be JSON/),
    'name-duplicate hooks/b.ts The state "Twin" is defined in hooks/a.ts, and again in hooks/b.ts.',
    expect.stringMatching(/^option-invalid hooks\/c.ts .*scope/),
  ]);
});
