import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { BUILT_IN_HOSTS } from "../../packages/compiler/src/hosts";
import { HostRunError, installedHosts, runInHost, step } from "../../packages/testing/src/index";
import { tempFolder, writeDist } from "./fixture";

const dist = writeDist();
const home = tempFolder();
const temp = tempFolder();
const bin = tempFolder();
writeFileSync(join(bin, "codex"), '#!/bin/sh\necho "cannot do $2" >&2; exit $FAIL\n', { mode: 0o755 });

beforeEach(() => {
  for (const host of BUILT_IN_HOSTS.names) vi.stubEnv(`HOSTPACK_${host.toUpperCase()}_BIN`, undefined);
  vi.stubEnv("PATH", bin);
  vi.stubEnv("HOME", home);
  vi.stubEnv("TMPDIR", temp);
  vi.stubEnv("CODEX_HOME", join(home, "moved"));
});

afterEach(() => vi.unstubAllEnvs());

test("finds hosts by variable, then on PATH, and never finds none in silence", () => {
  expect(installedHosts()).toEqual(["codex"]);
  vi.stubEnv("HOSTPACK_CLAUDE_BIN", join(bin, "codex"));
  expect(installedHosts()).toEqual(["claude", "codex"]);
  vi.stubEnv("HOSTPACK_CLAUDE_BIN", bin);
  expect(installedHosts).toThrow(/HOSTPACK_CLAUDE_BIN is .* not a program/);
  vi.stubEnv("HOSTPACK_CLAUDE_BIN", undefined);
  vi.stubEnv("PATH", home);
  expect(installedHosts).toThrow("No host is installed");
  expect(installedHosts({ allowNone: true })).toEqual([]);
});

test.each([
  [{ host: "claude" }, 'Claude Code is not installed. Put "claude" on PATH, or set HOSTPACK_CLAUDE_BIN'],
  [{ host: "vim" }, '"vim" is not a host'],
  [{ host: "cursor" }, "Cursor has no driver"],
  ...[
    "HOME",
    "Home",
    "CODEX_HOME",
    "CLAUDE_CONFIG_DIR",
    "COPILOT_HOME",
    "XDG_CONFIG_HOME",
    "https_proxy",
    "ANTHROPIC_BASE_URL",
  ].map((name) => [{ env: { [name]: home } }, `env.${name} cannot be set`]),
  [{ env: { NOTES: join(home, ".claude/notes") } }, "a host's real config folder"],
  [{ env: { NOTES: join(home, "moved") } }, "a host's real config folder"],
  [{ args: [`--config-dir=${join(home, ".copilot")}`] }, "a host's real config folder"],
  [{ dist: home }, "Run `hostpack build` with the codex box"],
  [{ dist: 7 }, "`dist` must be"],
  [{ plugin: "other" }, "Set `plugin` to one of the plugins"],
  [{ box: "claude" }, "Codex does not read the claude box"],
  [{ stubs: { "kit-server": { tools: {} } } }, "stubs.kit-server names no remote server"],
  [{ dist: writeDist({ remote: true }), stubs: { tracker: "https://tracker.invalid" } }, "must be a URL on 127.0.0.1"],
  [{ files: { "../escape": "" } }, "outside the project"],
  [{ timeout: Number.NaN }, "`timeout` must be"],
  [{ permissions: "yes" }, "`permissions` must be"],
  [{ steps: undefined }, "steps must be a list"],
  [{ steps: [{ kind: "dance" }] }, "steps[0] is not a step"],
  [{ steps: [step.agent({ steps: [{ kind: "shell" }] })] }, "steps[0].steps[0] (shell) needs `command`"],
  [{ steps: [step.agent({ steps: [step.prompt("hi")] })] }, "something that the user does"],
  [{ steps: [step.fetch("https://page.invalid")] }, "must be a URL on 127.0.0.1"],
  [{ steps: [step.shell("true", { hosts: ["codx"] })] }, 'steps[0] names "codx", which is not a host'],
  [{ steps: [step.shell("true", { expect: { codx: "denied" } })] }, 'steps[0] names "codx", which is not a host'],
  [{ env: { FAIL: "1" } }, 'Codex refused to install "kit".\nIts output:\ncannot do marketplace'],
])("refuses %o and leaves no folder", async (options, message) => {
  const error = await runInHost({ host: "codex", dist, steps: [], ...options }).catch((caught) => caught);
  expect(error).toBeInstanceOf(HostRunError);
  expect(error.message).toContain(message);
  expect(readdirSync(temp).filter((name) => !name.startsWith("hostpack-cache-"))).toEqual([]);
});

test("refuses a temp folder inside a real config folder", async () => {
  mkdirSync(join(home, ".codex"));
  vi.stubEnv("TMPDIR", join(home, ".codex"));
  await expect(runInHost({ host: "codex", dist, steps: [] })).rejects.toThrow("real config folder");
  expect(readdirSync(join(home, ".codex"))).toEqual([]);
});
