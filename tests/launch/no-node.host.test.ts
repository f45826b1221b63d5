import fs from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { createHostSandbox, runInHost, step } from "../../packages/testing/src";
import { buildProject, config } from "../support/project";
import { GUARDED, link, machine, NEEDS_NODE, NODE_18, OLD_CLAUDE } from "./machines";

let dist: string;
let lenient: string;
beforeAll(async () => {
  ({ dist } = await buildProject(GUARDED));
  ({ dist: lenient } = await buildProject({ ...GUARDED, "hostpack.config.ts": config('whenNodeIsMissing: "warn"') }));
});

const steps = [step.shell("touch allowed"), step.shell("touch forbidden"), step.shell("touch crash")];

function expectGuarded(run) {
  expect(run.steps.map(({ status }) => status)).toEqual(["ok", "denied", "denied"]);
  expect(run.steps[1].text).toContain("NOT-THAT");
  expect(Object.keys(run.files)).toEqual(["allowed"]);
  expect(run.received).toContain("HELLO-THERE");
}

function expectExplained(run) {
  expect(run.steps[0]).toMatchObject({ status: "denied", text: expect.stringMatching(NEEDS_NODE) });
  expect(run.requests[0].text).toMatch(NEEDS_NODE);
  expect(run.files).toEqual({});
}

describe.each(["claude", "codex", "copilot"] as const)("%s", (host) => {
  test("without Node it explains, and with one that nvm keeps off the PATH the guard decides", async () => {
    const sandbox = await createHostSandbox(host, { env: machine() });
    onTestFinished(() => sandbox.dispose());
    await sandbox.install({ dist });
    const locked = await sandbox.run({ steps });
    expectExplained(locked);
    if (host === "claude") expect(locked.stdout).toMatch(/"informational".*needs Node 20/);

    link(process.execPath, path.join(sandbox.home, ".nvm/versions/node/v22.1.0/bin/node"));
    expectGuarded(await sandbox.run({ steps }));
  });

  test("with Node 18 it explains", async () => {
    expectExplained(await runInHost({ host, dist, steps, env: machine({ node: NODE_18 }) }));
  });

  test('whenNodeIsMissing: "warn" lets the call through, and still says so', async () => {
    const run = await runInHost({ host, dist: lenient, steps: [step.shell("touch forbidden")], env: machine() });
    expect(run.steps[0]).toMatchObject({ status: "ok", text: expect.stringMatching(NEEDS_NODE) });
    expect(run.files.forbidden).toBe("");
  });
});

test.each(["claude", "copilot"] as const)("the command in the message switches the plugin off in %s", async (host) => {
  const sandbox = await createHostSandbox(host, { env: machine() });
  onTestFinished(() => sandbox.dispose());
  await sandbox.install({ dist });
  const steps = [step.shell("touch free")];
  const [, command = ""] = /run `\w+ (.+?)`/.exec((await sandbox.run({ steps })).steps[0]?.text ?? "") ?? [];
  expect(await sandbox.exec(command.split(" "))).toMatchObject({ exitCode: 0 });
  expect((await sandbox.run({ steps })).files.free).toBe("");
});

test("a resident guard, whose server cannot look for Node, is explained when the session starts", async () => {
  const resident = { "hooks/guard.ts": GUARDED["hooks/guard.ts"].replace("onError:", "resident: true, onError:") };
  const sandbox = await createHostSandbox("claude", { env: machine() });
  onTestFinished(() => sandbox.dispose());
  await sandbox.install({ dist: (await buildProject(resident)).dist });
  const session = { steps: [step.shell("touch a")], allow: ["load-failed"] } as const;
  const missing = await sandbox.run(session);
  expect(missing.steps[0]?.status).toBe("denied");
  expect(missing.received).toMatch(NEEDS_NODE);

  link(process.execPath, path.join(sandbox.home, ".nvm/versions/node/v22.1.0/bin/node"));
  expect((await sandbox.run(session)).received).toContain("start Claude Code from a terminal");
  // In place of /mcp, which needs a terminal.
  fs.rmSync(path.join(sandbox.home, ".claude/mcp-needs-auth-cache.json"));
  const working = await sandbox.run({ ...session, env: machine({ node: process.execPath }) });
  expect(working.files.a).toBe("");
  expect(working.received).not.toContain("The plugin kit needs");

  const { dist } = await buildProject({ ...resident, "hostpack.config.ts": config('whenNodeIsMissing: "warn"') });
  expect((await runInHost({ host: "claude", dist, steps: session.steps, env: machine() })).files.a).toBe("");
});

test("Claude Code 2.1.138, which drops args and ignores onFailure, is guarded", async () => {
  vi.stubEnv("HOSTPACK_CLAUDE_BIN", OLD_CLAUDE);
  onTestFinished(() => void vi.unstubAllEnvs());
  const run = await runInHost({ host: "claude", dist, steps });
  expect(run.stdout).toContain('"claude_code_version":"2.1.138"');
  expectGuarded(run);
  expectExplained(await runInHost({ host: "claude", dist, steps, env: machine() }));
});
