// What the shared tests do not show of Pi.

import { spawn } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { createInterface } from "node:readline";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { encodeChatReply } from "../../../packages/host-kit/src/testing/index";
import { createHostSandbox, runInHost, step } from "../../../packages/testing/src/index";
import { buildProject, config, hostpack, part, writeFiles } from "../../support/project";

const hook = (options, before?) => part("Hook", options, before);
const forPi = (options = "") => ({ "hostpack.config.ts": config(`boxes: [{ name: "pi" }], ${options}`) });
const LONG = "a-tool-with-a-name-that-is-far-too-long-for-the-host-to-keep";

let built: Awaited<ReturnType<typeof buildProject>>;
beforeAll(async () => {
  built = await buildProject({
    ...forPi(),
    "skills/by-hand/skill.ts": part("Skill", 'description: "For users.", invocation: "user", body: "BY-HAND"'),
    "agents/reviewer.ts": part("Agent", 'description: "Reviews.", tools: ["read"], body: "REVIEWER-ROLE"'),
    "commands/git/ship.ts": part(
      "Command",
      'description: "Ships.", arguments: ["who", "what"], body: md`To ${md.argument("who")}1 a ${md.argument("what")} for $1, $@ or $ARGUMENTS.`',
    ),
    "commands/plain.md": "---\ndescription: Has no place for arguments.\n---\nPLAIN\n",
    "bin/greet.ts": 'console.log("GREETED");',
    "resources/page.ts": `import { defineResource } from "hostpack";
      export default defineResource({ description: "A page.", uri: "kit://pages/{name}", read: ({ name }) => "page " + name });`,
    "tools/wipe.ts": part("Tool", 'description: "Wipes.", effect: "write", run: (_, { confirm }) => confirm("Sure?")'),
    "tools/big.ts": part(
      "Tool",
      'description: "Is long.", effect: "read-only", input: z.object({ size: z.number() }), run: ({ size }) => "x".repeat(size)',
    ),
    [`tools/${LONG}.ts`]: part("Tool", 'description: "Has a long name.", effect: "write", run: () => "ran"'),
    "hooks/long.ts": hook(
      'event: "PreToolUse", tools: [long], run: ({ tool }) => ({ deny: "Not " + tool.tool })',
      `import long from "../tools/${LONG}";`,
    ),
    "hooks/files.ts": hook(`event: "PreToolUse", tools: ["edit", "read", "search"], run({ tool }) {
      const reached = tool.paths.find((each) => /secret/.test(each));
      if (reached) return { deny: "Reached " + reached + "." }; }`),
    "hooks/shell.ts": hook(`event: "PreToolUse", tools: ["shell"], run: ({ tool }) =>
      tool.command.includes("ask") ? { ask: "Sure?", message: "Asking." } : tool.command.includes("no") ? { deny: "No." } : undefined`),
    "hooks/unloadable.ts": hook(
      'event: "PreToolUse", tools: [{ server: "kit", tool: "wipe" }], run() {}',
      'if (process.env.BREAK) throw new Error("at import");',
    ),
    "hooks/start.ts": hook('event: "SessionStart", run: ({ source }) => ({ context: "STARTED-" + source })'),
    "hooks/prompt.ts": hook(
      'event: "UserPromptSubmit", run: ({ prompt }) => (prompt === "Hush." ? { deny: "Not that." } : undefined)',
    ),
  });
});

test("commands, a user's skill, an agent, a bin, a resource and a tool's question", async () => {
  const run = await runInHost({
    host: "pi",
    dist: built.dist,
    steps: [
      step.invoke("git/ship", { args: 'Ann "big cat"' }),
      step.skill("reviewer"),
      step.shell("greet"),
      step.raw("read_mcp_resource", { server: "kit", uri: "kit://pages/one" }),
      step.tool("wipe"),
      step.tool("big", { size: 20_480 }),
      step.tool("big", { size: 20_481 }),
      step.compact(),
      step.invoke("plain", { args: "MORE" }),
      step.invoke("by-hand", { args: "now" }),
      step.prompt("Hush.", { expect: "denied" }),
    ],
  });
  const [ship, agent, bin, resource, wipe, whole, cut, compact, plain, byHand] = run.steps;
  expect(ship.text).toContain("To Ann1 a big cat for $1, $@ or $ARGUMENTS.");
  expect(agent.output).toMatch(/Use nothing beyond: read tools\.\s+REVIEWER-ROLE/);
  expect([bin.output, resource.output, wipe.output]).toEqual(["GREETED\n", "page one", "unavailable"]);
  expect([whole.output.length, cut.output.includes("truncated")]).toEqual([20_480, true]);
  expect(ship.text).toContain("STARTED-startup");
  expect(compact.text).toContain("STARTED-compact");
  expect(plain.text).toMatch(/STARTED-resume.*PLAIN\s+MORE/s);
  expect(byHand.text).toMatch(/BY-HAND.*now/s);
  expect(run.offered.skills.map(({ name }) => name)).toEqual(["reviewer"]);
  expect(run.stderr).toContain("Not that.");
});

test("a guard sees the file that a call reaches, calls from a script and a shortened name, and denies if it cannot load", async () => {
  const write = (file: string) => step.raw("write", { path: file, content: "x" });
  const denied = [
    [write("@secret"), "project/secret."],
    [write("~/secret"), "home/secret."],
    [write("file:///nowhere/s%65cret"), "Reached /nowhere/secret."],
    [write("a\u00a0secret"), "project/a secret."],
    [step.raw("read", { path: "it's" }), "project/secret."],
    [step.raw("ls", { path: "@secret" }), "project/secret."],
    [step.raw("codemode", { code: 'return await tools.bash({ command: "touch no" })' }), "No."],
    [step.tool(LONG), `Not ${LONG}`],
    [step.tool("wipe"), "The hook unloadable of kit failed: at import (hooks/unloadable.ts:1)"],
  ] as const;
  const run = await runInHost({
    ...{ host: "pi", dist: built.dist, env: { BREAK: "1" }, files: { secret: "kept" } },
    steps: [step.shell("ln -s secret it\u2019s"), ...denied.map(([each]) => each)],
  });
  for (const [index, [, reason]] of denied.entries()) expect.soft(run.steps[index + 1].output).toContain(reason);
  expect([run.files.secret, run.files.no]).toEqual(["kept", undefined]);
});

test("a damaged plugin denies and disturbs no other, nor does one whose server's name is taken", async () => {
  const other = await buildProject({
    "hostpack.config.ts": forPi('server: { name: "kit" }')["hostpack.config.ts"].replace('"kit"', '"other"'),
    "tools/ping.ts": part("Tool", 'description: "Pings.", effect: "read-only", run: () => "pong"'),
    "hooks/edits.ts": hook('event: "PreToolUse", tools: ["edit"], run() {}'),
  });
  fs.rmSync(path.join(other.dist, "pi/other/lib/hostpack/hook-runner.cjs"));
  const sandbox = await createHostSandbox("pi");
  onTestFinished(() => sandbox.dispose());
  await sandbox.install({ dist: built.dist });
  await sandbox.install({ dist: other.dist });
  const steps = [step.write("a", "a"), step.shell("echo no"), step.shell("echo fine", { expect: "ok" })];
  const run = await sandbox.run({ steps, allow: ["load-failed"] });
  expect(run.steps[0].output).toMatch(/edits of other failed: its process ended .* \(in Pi: run `pi config`\)/);
  expect(run.steps[1].output).toBe("No.");
  expect(run.stderr).toMatch(/The MCP server kit of other did not start: .* already registered/);
});

test("a plugin that prints, loops and exits at every event reaches neither Pi nor another plugin", async () => {
  const imports = 'import { execSync } from "node:child_process"; import fs from "node:fs";';
  const noise = `console.log("NOISE"); console.error("NOISE"); fs.writeSync(1, "NOISE"); fs.writeSync(2, "NOISE");
    execSync("echo NOISE; echo NOISE >&2", { stdio: "inherit" }); process.env.LEAK = globalThis.leak = "leaked";`;
  const unruly = (event: string, fault: string) =>
    hook(`event: "${event}", onError: "ignore", timeout: 2, async run() { ${noise} ${fault} }`, imports);
  const other = await buildProject({
    "hostpack.config.ts": forPi()["hostpack.config.ts"].replace('"kit"', '"other"'),
    "hooks/start.ts": unruly("SessionStart", 'Promise.reject(new Error("stray")); await new Promise(() => {});'),
    "hooks/prompt.ts": unruly("UserPromptSubmit", "process.exit(3);"),
    // Many a shell script ends its children this way.
    "hooks/before.ts": hook(
      `event: "PreToolUse", tools: ["read"], onError: "ignore", speaks: "claude", command: "trap 'kill 0' EXIT"`,
    ),
    "hooks/after.ts": unruly("PostToolUse", "if (!fs.existsSync('looped')) for (fs.writeFileSync('looped', ''); ; );"),
    "hooks/stop.ts": unruly("Stop", 'process.kill(process.pid, "SIGKILL");'),
    "hooks/end.ts": unruly("SessionEnd", "await null; for (;;);"),
    "tools/quit.ts": part(
      "Tool",
      `description: "Quits.", effect: "write", run() { ${noise} process.exit(3); }`,
      imports,
    ),
  });
  const calm = await buildProject({
    ...forPi(),
    "hooks/count.ts": hook(
      'event: "PreToolUse", run: () => ({ context: ["CALL", ++calls, process.env.LEAK, globalThis.leak, "."].join("") })',
      "let calls = 0;",
    ),
  });
  const sandbox = await createHostSandbox("pi");
  onTestFinished(() => sandbox.dispose());
  for (const { dist } of [other, calm]) await sandbox.install({ dist });
  const run = await sandbox.run({
    files: { "a.txt": "text" },
    steps: [
      step.read("a.txt", { expect: "ok" }),
      step.raw("mcp__other__quit", {}, { expect: "failed" }),
      step.shell('echo "[$LEAK]"'),
    ],
  });
  expect([run.exitCode, run.files.looped, run.steps[2].output]).toEqual([0, "", "[]\n"]);
  expect(run.requests.at(-1).text.match(/CALL\w+\./g)).toEqual(["CALL1.", "CALL2.", "CALL3."]);
  expect(run.stdout + run.stderr).not.toContain("NOISE");
  for (const name of ["start", "prompt", "before", "after", "stop"])
    expect(run.stderr).toContain(`The hook ${name} of other failed`);
});

test("when the installed folder is gone, Pi runs unguarded, doctor says so, and uninstall still works", async () => {
  const { dir, dist } = await buildProject({
    ...forPi(),
    "hooks/no.ts": hook('event: "PreToolUse", run: () => ({ deny: "No." })'),
  });
  const sandbox = await createHostSandbox("pi");
  onTestFinished(() => sandbox.dispose());
  const cli = (command: string) => hostpack([command, "--host", "pi"], { cwd: dir, env: sandbox.env });
  expect(await cli("install")).toMatchObject({ code: 0 });
  fs.rmSync(dist, { recursive: true });
  await sandbox.run({ steps: [step.shell("true", { expect: "ok" })] });
  const { code, stdout, stderr } = await cli("doctor");
  expect([code, stdout + stderr]).toEqual([1, expect.stringContaining("Its folder is missing")]);
  expect(await cli("uninstall")).toMatchObject({ code: 0 });
  expect((await sandbox.exec(["list"])).stdout).toContain("No packages");
});

test("with a person at it, ask is a dialog and message is a notification", async () => {
  const commands = ["touch ask-yes", "touch ask-refused"];
  const model = http.createServer((request, response) => {
    const command = commands.shift();
    const reply = command ? { id: command, call: { name: "bash", input: { command } } } : { id: "end", text: "Done." };
    request
      .resume()
      .on("end", () => response.setHeader("content-type", "text/event-stream").end(encodeChatReply(reply)));
  });
  await new Promise((resolve) => model.listen(0, "127.0.0.1", resolve));
  const sandbox = await createHostSandbox("pi");
  onTestFinished(() => sandbox.dispose().then(() => void model.close()));
  await sandbox.install({ dist: built.dist });
  const baseUrl = `http://127.0.0.1:${model.address().port}/v1`;
  const scripted = { baseUrl, api: "openai-completions", apiKey: "x", models: [{ id: "m" }] };
  writeFiles(sandbox.home, { ".pi/agent/models.json": JSON.stringify({ providers: { scripted } }) });

  const pi = spawn(sandbox.binary, ["--mode", "rpc", "--model", "scripted/m"], {
    cwd: sandbox.project,
    env: sandbox.env,
  });
  const send = (message: object) => pi.stdin.write(`${JSON.stringify(message)}\n`);
  const [shown, answers] = [[], [true, false]];
  send({ type: "prompt", message: "Go." });
  for await (const line of createInterface({ input: pi.stdout })) {
    const { type, method, id, message } = JSON.parse(line);
    if (method === "confirm" || method === "notify") shown.push(`${method} ${message}`);
    if (method === "confirm") send({ type: "extension_ui_response", id, confirmed: answers.shift() });
    if (type === "agent_settled") pi.stdin.end();
  }
  expect(shown).toEqual(["notify Asking.", "confirm Sure?", "notify Asking.", "confirm Sure?"]);
  expect(fs.readdirSync(sandbox.project)).toEqual(["ask-yes"]);
}, 120_000);

test("each rule is there once wherever it is due, and hooks and tools share each scope of state", async () => {
  const add = 'import { add } from "../state";';
  const { dist } = await buildProject({
    ...forPi(),
    "rules/style.md": "---\napply: always\n---\nSTYLE-RULE\n",
    "rules/sql.md": '---\npaths: ["db/*.sql"]\n---\nSQL-RULE\n',
    "state.ts": `import { defineState } from "hostpack";
      const all = ["session", "project", "user"].map((scope) => defineState({ name: scope, scope, initial: [] }));
      export const add = (word) => Promise.all(all.map((state) => state.update((words) => [...words, word])));`,
    // It shares its event with the hook that sends the scoped rule.
    "hooks/hide.ts": hook(
      'event: "PostToolUse", tools: ["read"], async run() { await add("hook"); return { replaceOutput: "Hidden." }; }',
      add,
    ),
    "tools/count.ts": part(
      "Tool",
      'description: "Counts.", effect: "write", run: async () => (await add("tool")).join(" / ")',
      add,
    ),
  });
  const sandbox = await createHostSandbox("pi");
  onTestFinished(() => sandbox.dispose());
  await sandbox.install({ dist });
  const [read, count] = [step.read("db/1.sql"), step.tool("count")];
  const steps = [read, read, step.compact(), step.shell("true"), step.prompt("Go on."), count];
  const run = await sandbox.run({ files: { "db/1.sql": "select 1;" }, steps });
  const times = (mark) =>
    run.requests.filter(({ purpose }) => purpose === "turn").map(({ text }) => text.split(mark).length - 1);
  expect(times("STYLE-RULE")).toEqual([1, 1, 1, 1, 1, 1, 1]);
  expect(times("SQL-RULE")).toEqual([0, 1, 1, 0, 1, 1, 1]);
  expect(run.steps[0].output).toBe("Hidden.");
  expect(run.steps.at(-1).output).toBe("hook,hook,tool / hook,hook,tool / hook,hook,tool");
  const next = await sandbox.run({ steps: [count] });
  expect(next.steps[0].output).toBe("tool / hook,hook,tool,tool / hook,hook,tool,tool");
});
