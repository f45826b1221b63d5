import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { BUILT_IN_HOSTS } from "../../packages/compiler/src/hosts";
import { createHostSandbox, step } from "../../packages/testing/src";
import { configForAll, DRIVEN_HOSTS, profileOf } from "../support/hosts";
import { hostpack, part, runProgram } from "../support/project";
import { cloneOf, commit, git, initRepository, makeRepository, manifest, read, serveGit, skill } from "./support";

let app: string;
let printed: { host: string; file?: string; steps: string[]; commands: string[][] }[];

beforeAll(async () => {
  const dir = makeRepository({
    ...configForAll(),
    "tools/stamp.ts": part("Tool", 'description: "Stamps.", effect: "read-only", run: () => "STAMPED"'),
    "hooks/guard.ts": part("Hook", 'event: "PreToolUse", tools: ["edit"], run: () => ({ deny: "GUARDED" })'),
  });
  git(dir, "remote", "add", "origin", (await serveGit("team/kit")).url);
  for (const version of ["1.0.0", "1.1.0"]) {
    commit(dir, { "package.json": manifest(version), "skills/hello/SKILL.md": skill(`TEXT-OF-${version}`) });
    const { code, stdout, stderr } = await hostpack(["release", "--push", "--json"], { cwd: dir });
    expect(code, stdout + stderr).toBe(0);
    // As docs/team.md says to pin a box that has its own branch.
    for (const branch of JSON.parse(stdout).branches)
      await runProgram("git", ["push", "origin", `${branch}:refs/tags/${branch}--v${version}`], { cwd: dir });
  }
  app = initRepository({ "README.md": "An app.\n" });
  const result = JSON.parse((await hostpack(["team", app, "--json"], { cwd: dir })).stdout);
  expect(result.diagnostics).toEqual([]);
  printed = result.hosts;
  commit(app, {});
});

const printedFor = (host: string) => printed.filter((each) => each.host === host)[0];

/** Clones a repository into a fresh home, does what `team` printed, and uses a skill, a tool and a guard. */
async function asNewcomer(host, repository: string) {
  const sandbox = await createHostSandbox(host);
  onTestFinished(() => sandbox.dispose());
  git(sandbox.project, "clone", "--quiet", repository, ".");
  const { steps, commands } = printedFor(host);
  const args = [...steps.join(" ").matchAll(/pass (--[\w-]+)/g)].map(([, flag]) => flag);
  const env = Object.fromEntries([...steps.join(" ").matchAll(/set (\w+)=(\w+)/g)].map(([, ...pair]) => pair));
  profileOf(host).trustProject?.(sandbox);
  // Where commands follow a first session, that session may lack the plugin.
  if (steps.length && commands.length) await sandbox.run({ steps: [], args, env, allow: ["load-failed"] });
  for (let tries = steps.join().includes("start another") ? 5 : 0; tries > 0; tries--) {
    const { offered } = await sandbox.run({ steps: [step.shell("sleep 1")], args, allow: ["load-failed"] });
    if (offered.skills.some(({ name }) => name === "hello")) break;
  }
  for (const [, ...words] of commands) {
    const { exitCode, stdout, stderr } = await sandbox.exec(words, { input: "y\n" });
    expect(exitCode, stdout + stderr).toBe(0);
  }
  const script = [step.skill("hello"), step.tool("stamp"), step.write("a.txt", "a\n", { expect: "denied" })];
  const run = await sandbox.run({ steps: script, args, plugin: "kit" });
  return run.steps.map(({ text }) => text).join();
}

describe.each(DRIVEN_HOSTS)("%s", (host) => {
  test("a fresh clone in a fresh home has the plugin after the printed steps", async () => {
    expect(await asNewcomer(host, app)).toMatch(/TEXT-OF-1.1.0.*STAMPED.*GUARDED/s);
  }, 400_000);

  if (!BUILT_IN_HOSTS.host(host).adapter.projectSettings) return;
  test("a pin holds it at an earlier release", async () => {
    const [pinned, file] = [cloneOf(app), printedFor(host).file as string];
    const text = read(pinned, file)
      .replace('"url"', '"ref": "kit--v1.0.0", $&')
      .replace("source_type", 'ref = "kit--v1.0.0"\n$&')
      .replace(`${host}/kit`, "$&--v1.0.0");
    commit(pinned, { [file]: text });
    expect(await asNewcomer(host, pinned)).toContain("TEXT-OF-1.0.0");
  }, 400_000);
});

test("opencode 2 reads the same entry", async () => {
  vi.stubEnv("HOSTPACK_OPENCODE_BIN", process.env.HOSTPACK_OPENCODE2_BIN);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await asNewcomer("opencode", app)).toMatch(/TEXT-OF-1.1.0.*STAMPED.*GUARDED/s);
}, 400_000);
