// Runs built hooks as processes, the way hosts do.

import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, describe, expect, test } from "vitest";
import type { HostName } from "../../packages/core/src/index";
import { codecs } from "../support/codecs";
import { configForAll, factsOf, HOST_NAMES, hostsWith, profileOf } from "../support/hosts";
import { buildProject, part, runProgram, tempFolder } from "../support/project";
import { FAULTS, faultyGuards, STUCK } from "./faulty-guards";
import { denialIn } from "./host-rules";

const simulators = Object.fromEntries(
  await Promise.all(HOST_NAMES.map(async (host) => [host, (await factsOf(host).adapter.testing()).simulator])),
);
const guard = (options: string, before?: string) => part("Hook", `event: "PreToolUse", ${options}`, before);
const REDACTING = { event: "PostToolUse", kind: "shell", result: "replaceOutput" } as const;
const project = tempFolder();
let dist: string;

beforeAll(async () => {
  ({ dist } = await buildProject({
    ...configForAll(),
    ...faultyGuards({ ...FAULTS, ...STUCK }),
    "hooks/echo.ts": guard("run: ({ tool }) => ({ deny: tool.command })"),
    "hooks/lenient.ts": guard('onError: "ignore", run() { throw new Error("boom"); }'),
    "hooks/late-load.ts": guard("run() {}", 'if (process.env.BREAK) throw new Error("at import");'),
    "hooks/awaits.ts": guard(
      "run: () => { if (word) throw new Error(word); }",
      'const word = await Promise.resolve("top-level");',
    ),
    "hooks/context.ts": guard(
      "run: (_, context) => { context.log('to stderr'); return { deny: JSON.stringify({ ...context, cwd: process.cwd() }) }; }",
    ),
    "hooks/insists.ts": part("Hook", 'event: "Stop", repeat: true, run: () => ({ keepGoing: "Again." })'),
    "hooks/redacts.ts": part(
      "Hook",
      `event: "PostToolUse", tools: ["shell"], hosts: ${JSON.stringify(hostsWith(REDACTING))}, onError: "deny", run() { throw new Error("boom"); }`,
    ),
    "hooks/own-tool.ts": guard(
      "tools: [stamp], run: ({ tool }) => ({ deny: md`Not ${stamp}, ${tool.tool}` })",
      'import stamp from "../tools/add-stamp";',
    ),
    "tools/add-stamp.ts": part("Tool", 'description: "Stamps.", effect: "write", run: () => "ok"'),
  }));
});

function hookFile(host: HostName, name: string) {
  const { box } = factsOf(host);
  return path.join(dist, box, "kit", path.dirname(simulators[host].boxes[box].hooksFile), `${name}.cjs`);
}

/** What the host would send. */
function payload(host: HostName, event: string, more: object) {
  const common = { sessionId: "s", cwd: project, home: project, transcript: [], fields: {} };
  return JSON.stringify(simulators[host].deliver({ ...common, event, ...more }).payload);
}

const shell = (command: string, input?: object) => ({ tool: { kind: "shell", command, input } });
const shellCall = (host: HostName, command: string, more = {}) =>
  payload(host, "PreToolUse", { ...shell(command), ...more });
const readAs = (host: HostName, event: string, { code, ...output }) =>
  simulators[host].read(event, { ...output, exitCode: code, timedOut: false }, {});
const fire = (host: HostName, name: string, input: string, env = {}) =>
  runProgram(process.execPath, [hookFile(host, name)], {
    input,
    env: { PATH: process.env.PATH, HOME: project, USERPROFILE: project, ...env },
    cwd: project,
  });

describe.each(HOST_NAMES)("%s", (host) => {
  test.each(Object.keys(FAULTS))("a guard that %s denies, with clean output", async (name) => {
    expect(denialIn(host, (await fire(host, name, shellCall(host, `echo ${name}`))).stdout)).toMatch(
      FAULTS[name]?.reason as RegExp,
    );
  });

  test("no opinion is no output", async () => {
    expect(await fire(host, "throws", shellCall(host, "ls"))).toEqual({
      code: 0,
      stdout: profileOf(host).noOpinion ?? "",
      stderr: "",
    });
  });

  test.each(["", "{", "[]", '{"cwd":"/"}', shellCall(host, "x", shell("x", { command: null }))])(
    "a guard that cannot read %j denies",
    async (input) => {
      expect(denialIn(host, (await fire(host, "echo", input)).stdout)).toContain("The hook echo of kit failed");
    },
  );

  test("a module that throws as it loads denies, and names the line", async () => {
    expect(denialIn(host, (await fire(host, "late-load", shellCall(host, "x"), { BREAK: "1" })).stdout)).toContain(
      "at import (hooks/late-load.ts:1)",
    );
  });

  test("a hook with top-level await runs, and a crash names the line", async () => {
    expect(denialIn(host, (await fire(host, "awaits", shellCall(host, "x"))).stdout)).toContain(
      "top-level (hooks/awaits.ts:2)",
    );
  });

  test('with onError: "ignore" a failure lets the call through, and is logged', async () => {
    const { code, stdout, stderr } = await fire(host, "lenient", shellCall(host, "x"));
    expect([code, denialIn(host, stdout)]).toEqual([0, undefined]);
    expect(stderr).toContain("boom");
  });

  test("the context is the host's own, and the data folder exists", async () => {
    const data = path.join(tempFolder(), "not", "made");
    const env = profileOf(host).hookEnvironment({ data, project });
    const isTold = (folder: string) => Object.values(env).includes(folder);
    const dataDir = isTold(data) ? data : path.join(project, ".hostpack/data/kit");
    const cwd = isTold(project) ? "/elsewhere" : project;
    const { stdout, stderr } = await fire(host, "context", shellCall(host, "x", { cwd }), env);
    const pluginRoot = path.join(dist, factsOf(host).box, "kit");
    const context = JSON.parse(denialIn(host, stdout) ?? "");
    expect(context).toEqual({ host, projectDir: project, pluginRoot, dataDir, cwd: project });
    expect([fs.existsSync(dataDir), stderr]).toEqual([true, expect.stringMatching(/^to stderr\n/)]);
  });

  test("a hook on the plugin's own tool sees only that tool, and names it as the host does", async () => {
    const name = profileOf(host).toolInText?.("add-stamp") ?? factsOf(host).mcpToolName("kit", "kit", "add-stamp");
    const call = (tool: string) => shellCall(host, "", { tool: { kind: "mcp", plugin: "kit", server: "kit", tool } });
    expect(denialIn(host, (await fire(host, "own-tool", call("add-stamp"))).stdout)).toBe(`Not ${name}, add-stamp`);
    expect((await fire(host, "own-tool", call("add-stamps"))).stdout).toBe("");
  });

  test("repeat keeps a turn going a second time", async () => {
    const ended = await fire(host, "insists", payload(host, "Stop", { fields: { continued: true } }));
    expect(readAs(host, "Stop", ended)).toEqual({ keepGoing: "Again." });
  });
});

describe.each(hostsWith(REDACTING))("%s", (host) => {
  test('a PostToolUse hook with onError: "deny" withholds the output when it fails', async () => {
    const input = payload(host, "PostToolUse", { ...shell("x"), fields: { output: "SECRET" } });
    const ended = await fire(host, "redacts", input);
    expect(readAs(host, "PostToolUse", ended).replaceOutput).toContain("The hook redacts of kit failed: boom");
    expect(ended.stdout).not.toContain("SECRET");
  });
});

describe.each(HOST_NAMES.filter((host) => codecs[host].timeoutFailsOpen))(
  "%s lets a call through on a timeout",
  (host) => {
    test.each(Object.keys(STUCK))("so a guard that %s denies by itself", async (name) => {
      expect(denialIn(host, (await fire(host, name, shellCall(host, `echo ${name}`))).stdout)).toContain(
        "took more than 1.5 s",
      );
    });
  },
);

test("a megabyte goes in slowly, in pieces that split characters, and comes out whole to a slow reader", async () => {
  const command = "é😀".repeat(180_000);
  const input = Buffer.from(shellCall("claude", command));
  // Touching the streams makes both pipes non-blocking, as a host's own runtime may.
  const child = spawn(process.execPath, [
    "-e",
    "process.stdin; process.stdout; require(process.argv[1])",
    hookFile("claude", "echo"),
  ]);
  child.stderr.resume();
  for (let start = 0; start < input.length; start += 200_001) {
    await sleep(40);
    child.stdin.write(input.subarray(start, start + 200_001));
  }
  child.stdin.end();
  await sleep(300);
  expect(denialIn("claude", Buffer.concat(await child.stdout.toArray()).toString())).toBe(command);
});

test("input past 32 MB is denied, and the limit named", async () => {
  expect(
    denialIn("claude", (await fire("claude", "echo", shellCall("claude", "x".repeat(33 * 2 ** 20)))).stdout),
  ).toContain("limit of 32 MB");
});
