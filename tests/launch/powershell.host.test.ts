import fs from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { runInHost, step } from "../../packages/testing/src";
import { buildProject, tempFolder, writeFiles } from "../support/project";
import { GUARDED, machine, NEEDS_NODE, PWSH } from "./machines";

/** Codex reads the user's shell from /etc/passwd alone, so it gets a copy of its own in a private mount namespace. */
function giveCodexPowerShell(): void {
  const folder = tempFolder();
  const script = `/bin/mount --bind ${folder}/passwd /etc/passwd && exec "$0" "$@"`;
  writeFiles(folder, {
    passwd: `root:x:0:0::/root:${PWSH}\n`,
    codex: `#!/bin/sh\nexec /usr/bin/unshare --map-root-user --mount /bin/sh -c '${script}' "${process.env.HOSTPACK_CODEX_BIN}" "$@"\n`,
  });
  fs.chmodSync(path.join(folder, "codex"), 0o755);
  vi.stubEnv("HOSTPACK_CODEX_BIN", path.join(folder, "codex"));
  onTestFinished(() => void vi.unstubAllEnvs());
}

const HOOKS_FILES = {
  claude: "claude/kit/hooks",
  codex: "codex/kit/hooks",
  copilot: "agent-plugins/kit/com.github.copilot/hooks",
};

/** Builds a plugin, and changes each handler so that the host takes the way here that it takes on Windows. */
async function asOnWindows(host: keyof typeof HOOKS_FILES, change: (handler) => object): Promise<string> {
  const { dist, read } = await buildProject(GUARDED);
  const file = `${HOOKS_FILES[host]}/hooks.json`;
  const hooks = JSON.parse(read(file), (_key, value) =>
    value?.type === "command" ? { ...value, ...change(value) } : value,
  );
  writeFiles(dist, { [file]: JSON.stringify(hooks) });
  return dist;
}

const withPowerShell = (env) => ({ ...env, PATH: `${env.PATH}:${path.dirname(PWSH)}` });

async function expectGuardAndNotice(host: keyof typeof HOOKS_FILES, dist: string, isPowerShell: RegExp) {
  const steps = [step.shell("touch allowed"), step.shell("touch forbidden")];
  const run = await runInHost({ host, dist, steps, env: withPowerShell(machine({ node: process.execPath })) });
  expect(run.steps[1]).toMatchObject({ status: "denied", text: expect.stringContaining("NOT-THAT") });
  expect(Object.keys(run.files)).toEqual(["allowed"]);

  const locked = await runInHost({ host, dist, steps: steps.slice(0, 1), env: withPowerShell(machine()) });
  expect(locked.steps[0]).toMatchObject({ status: "denied", text: expect.stringMatching(NEEDS_NODE) });
  expect(locked.received + locked.stdout).toMatch(isPowerShell);
}

describe("in PowerShell a denial keeps its reason, and a missing Node is explained", () => {
  test.each(["command", "commandWindows"])("Codex, with its %s", async (key) => {
    giveCodexPowerShell();
    const dist = await asOnWindows("codex", (handler) => ({ command: handler[key] }));
    await expectGuardAndNotice("codex", dist, /<shell>powershell</);
  });

  test("Claude Code", async () => {
    const dist = await asOnWindows("claude", () => ({ shell: "powershell" }));
    await expectGuardAndNotice("claude", dist, /is not recognized/);
  });

  test("Copilot CLI", async () => {
    const dist = await asOnWindows("copilot", ({ powershell }) => ({
      bash: `pwsh -NoProfile -Command '${powershell}'`,
    }));
    await expectGuardAndNotice("copilot", dist, NEEDS_NODE);
  });
});
