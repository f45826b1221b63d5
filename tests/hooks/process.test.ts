// Runs built hooks as processes, the way hosts do.

import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, describe, expect, test } from "vitest";
import type { HostName } from "../../packages/core/src/index";
import { codecs } from "../support/codecs";
import { configForAll, factsOf, HOST_NAMES, profileOf } from "../support/hosts";
import { buildProject, part, runProgram, tempFolder } from "../support/project";
import { FAULTS, faultyGuards, STUCK } from "./faulty-guards";
import { denialIn } from "./host-rules";

async function hookFolder(host: HostName) {
  const { box, adapter } = factsOf(host);
  const { hooksFile } = (await adapter.testing()).simulator.boxes[box];
  return [host, path.join(box, "kit", path.dirname(hooksFile))];
}

const FOLDERS = Object.fromEntries(await Promise.all(HOST_NAMES.map(hookFolder)));
const guard = (options: string, before?: string) => part("Hook", `event: "PreToolUse", ${options}`, before);
const project = tempFolder();
let dist: string;

beforeAll(async () => {
  ({ dist } = await buildProject({
    ...configForAll(),
    ...faultyGuards({ ...FAULTS, ...STUCK }),
    "hooks/echo.ts": guard("run: ({ tool }) => ({ context: tool.command })"),
    "hooks/lenient.ts": guard('onError: "ignore", run() { throw new Error("boom"); }'),
    "hooks/late-load.ts": guard("run() {}", 'if (process.env.BREAK) throw new Error("at import");'),
    "hooks/awaits.ts": guard(
      "run: () => { if (word) throw new Error(word); }",
      'const word = await Promise.resolve("top-level");',
    ),
    "hooks/context.ts": guard(
      "run: (_, context) => { context.log('to stderr'); return { context: JSON.stringify({ ...context, cwd: process.cwd() }) }; }",
    ),
    "hooks/insists.ts": part("Hook", 'event: "Stop", repeat: true, run: () => ({ keepGoing: "Again." })'),
    "hooks/redacts.ts": part(
      "Hook",
      'event: "PostToolUse", tools: ["shell"], onError: "deny", run() { throw new Error("boom"); }',
    ),
    "hooks/own-tool.ts": guard(
      "tools: [stamp], run: ({ tool }) => ({ deny: md`Not ${stamp}, ${tool.tool}` })",
      'import stamp from "../tools/add-stamp";',
    ),
    "tools/add-stamp.ts": part("Tool", 'description: "Stamps.", effect: "write", run: () => "ok"'),
  }));
});

const hookFile = (host: HostName, name: string) => path.join(dist, FOLDERS[host], `${name}.cjs`);
const shellCall = (command: string, more = {}) =>
  JSON.stringify({ cwd: project, tool_name: "Bash", tool_input: { command }, ...more });
const fire = (host: HostName, name: string, input: string, env = {}) =>
  runProgram(process.execPath, [hookFile(host, name)], {
    input,
    env: { PATH: process.env.PATH, HOME: project, USERPROFILE: project, ...env },
    cwd: project,
  });
const contextIn = (stdout: string) => (JSON.parse(stdout).hookSpecificOutput ?? JSON.parse(stdout)).additionalContext;

describe.each(HOST_NAMES)("%s", (host) => {
  test.each(Object.keys(FAULTS))("a guard that %s denies, with clean output", async (name) => {
    expect(denialIn(host, (await fire(host, name, shellCall(`echo ${name}`))).stdout)).toMatch(
      FAULTS[name]?.reason as RegExp,
    );
  });

  test("no opinion is no output", async () => {
    expect(await fire(host, "throws", shellCall("ls"))).toEqual({ code: 0, stdout: "", stderr: "" });
  });

  test.each(["", "{", "[]", '{"cwd":"/"}', shellCall("x", { tool_input: {} })])(
    "a guard that cannot read %j denies",
    async (input) => {
      expect(denialIn(host, (await fire(host, "echo", input)).stdout)).toContain("The hook echo of kit failed");
    },
  );

  test("a module that throws as it loads denies, and names the line", async () => {
    expect(denialIn(host, (await fire(host, "late-load", shellCall("x"), { BREAK: "1" })).stdout)).toContain(
      "at import (hooks/late-load.ts:1)",
    );
  });

  test("a hook with top-level await runs, and a crash names the line", async () => {
    expect(denialIn(host, (await fire(host, "awaits", shellCall("x"))).stdout)).toContain(
      "top-level (hooks/awaits.ts:2)",
    );
  });

  test('with onError: "ignore" a failure lets the call through, and is logged', async () => {
    const { code, stdout, stderr } = await fire(host, "lenient", shellCall("x"));
    expect([code, denialIn(host, stdout)]).toEqual([0, undefined]);
    expect(stderr).toContain("boom");
  });

  test("the context is the host's own, and the data folder exists", async () => {
    const dataDir = path.join(tempFolder(), "not", "made");
    const env = profileOf(host).hookEnvironment({ data: dataDir, project });
    const { stdout, stderr } = await fire(host, "context", shellCall("x", { cwd: "/elsewhere" }), env);
    const pluginRoot = path.join(dist, factsOf(host).box, "kit");
    expect(JSON.parse(contextIn(stdout))).toEqual({ host, projectDir: project, pluginRoot, dataDir, cwd: project });
    expect([fs.existsSync(dataDir), stderr]).toEqual([true, "to stderr\n"]);
  });

  test("a hook on the plugin's own tool sees only that tool, and names it as the host does", async () => {
    const name = factsOf(host).mcpToolName("kit", "kit", "add-stamp");
    expect(denialIn(host, (await fire(host, "own-tool", shellCall("", { tool_name: name }))).stdout)).toBe(
      `Not ${name}, add-stamp`,
    );
    expect((await fire(host, "own-tool", shellCall("", { tool_name: `${name}s` }))).stdout).toBe("");
  });

  test("repeat keeps a turn going a second time", async () => {
    expect(
      JSON.parse((await fire(host, "insists", JSON.stringify({ cwd: project, stop_hook_active: true }))).stdout),
    ).toEqual({ decision: "block", reason: "Again." });
  });

  test('a PostToolUse hook with onError: "deny" withholds the output when it fails', async () => {
    const { stdout } = await fire(host, "redacts", shellCall("x", { tool_response: { stdout: "SECRET" } }));
    expect(stdout).toMatch(/("stdout"|"reason"|"textResultForLlm"):"The hook redacts of kit failed/);
    expect(stdout).not.toContain("SECRET");
  });
});

describe.each(HOST_NAMES.filter((host) => codecs[host].timeoutFailsOpen))(
  "%s lets a call through on a timeout",
  (host) => {
    test.each(Object.keys(STUCK))("so a guard that %s denies by itself", async (name) => {
      expect(denialIn(host, (await fire(host, name, shellCall(`echo ${name}`))).stdout)).toContain(
        "took more than 1.5 s",
      );
    });
  },
);

test("a megabyte goes in slowly, in pieces that split characters, and comes out whole to a slow reader", async () => {
  const command = "é😀".repeat(180_000);
  const input = Buffer.from(shellCall(command));
  // Touching the streams makes both pipes non-blocking, as a host's own runtime may.
  const child = spawn(process.execPath, [
    "-e",
    "process.stdin; process.stdout; require(process.argv[1])",
    hookFile("claude", "echo"),
  ]);
  for (let start = 0; start < input.length; start += 200_001) {
    await sleep(40);
    child.stdin.write(input.subarray(start, start + 200_001));
  }
  child.stdin.end();
  await sleep(300);
  expect(contextIn(Buffer.concat(await child.stdout.toArray()).toString())).toBe(command);
});

test("input past 32 MB is denied, and the limit named", async () => {
  expect(denialIn("claude", (await fire("claude", "echo", shellCall("x".repeat(33 * 2 ** 20)))).stdout)).toContain(
    "limit of 32 MB",
  );
});
