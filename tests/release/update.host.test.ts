import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createHostSandbox, type HostSandbox, step } from "../../packages/testing/src";
import { allHosts } from "../../packages/testing/src/index";
import { configForAll, HOST_NAMES } from "../support/hosts";
import { hostpack, listFiles, part, REPOSITORY, runProgram } from "../support/project";
import { commit, git, initRepository, makeRepository, read, serveGit, skill } from "./support";

const CHANGESETS = path.join(REPOSITORY, "node_modules/@changesets/cli/bin.js");

async function releaseAndPush(dir: string, ...flags: string[]) {
  const { stdout, stderr } = await hostpack(["release", "--push", "--json", ...flags], { cwd: dir });
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

async function type(sandbox: HostSandbox, commands: string[][]) {
  for (const [, ...args] of commands) {
    const { exitCode, stdout, stderr } = await sandbox.exec(args);
    expect(exitCode, `${sandbox.host} ${args.join(" ")}\n${stdout}${stderr}`).toBe(0);
  }
}

/** The host's own copy of the box, as opposed to its clone of the marketplace. */
function installedBox({ home }: HostSandbox, version: string): string {
  const logs = listFiles(home).filter((file) => file.endsWith("/CHANGELOG.md") && !/marketplace|releases\//.test(file));
  const [log, ...others] = logs.filter((file) => read(home, file).includes(`## ${version}`));
  expect(others).toEqual([]);
  return path.dirname(path.join(home, log as string));
}

test("a release installs from a git server in every host, and an update brings the new text to the model", async () => {
  const server = await serveGit("kit");
  const dir = makeRepository({
    ...configForAll(),
    "skills/hello/SKILL.md": skill("The word is FIRST-TEXT."),
    "tools/stamp.ts": part("Tool", 'description: "Stamps.", effect: "read-only", run: () => "STAMPED"'),
    "hooks/guard.ts": part("Hook", 'event: "PreToolUse", tools: ["edit"], run: () => ({ deny: "GUARDED" })'),
  });
  git(dir, "remote", "add", "origin", server.url);
  const first = await releaseAndPush(dir);
  expect(first).toMatchObject({ ok: true, pushed: true });
  const commands = (result: typeof first, { host }: HostSandbox) =>
    result.plugins[0].hosts.find((each: { host: string }) => each.host === host);

  const steps = [step.skill("hello"), step.tool("stamp"), step.write("a.txt", "a\n", { expect: "denied" })];
  const sandboxes: HostSandbox[] = [];
  for (const host of HOST_NAMES) {
    const sandbox = await createHostSandbox(host);
    onTestFinished(() => sandbox.dispose());
    sandboxes.push(sandbox);
    // As on Windows, where git converts line ends unless the repository says otherwise.
    fs.appendFileSync(path.join(sandbox.home, ".gitconfig"), "[core]\n\tautocrlf = true\n");
    await type(sandbox, commands(first, sandbox).install);
    const run = await sandbox.run({ steps });
    expect(run.steps.map(({ text }) => text).join(), host).toMatch(/FIRST-TEXT.*STAMPED.*GUARDED/s);
  }

  commit(dir, { "skills/hello/SKILL.md": skill("The word is SECOND-TEXT.") });
  const refused = await hostpack(["release", "--push"], { cwd: dir });
  expect(refused.code).toBe(1);
  expect(refused.stderr).toContain("[version-reused]");
  expect(git(server.bare, "rev-parse", "main")).toBe(first.commit);

  expect((await hostpack(["diff", "--changeset"], { cwd: dir })).stdout).toContain("patch, to 1.0.1");
  const versioned = await runProgram(process.execPath, [CHANGESETS, "version"], { cwd: dir });
  expect(versioned.code, versioned.stdout + versioned.stderr).toBe(0);
  commit(dir, {});
  const second = await releaseAndPush(dir);
  expect(second.plugins[0].tag).toBe("kit--v1.0.1");
  expect(git(server.bare, "tag")).toBe("kit--v1.0.0\nkit--v1.0.1");

  for (const sandbox of sandboxes) {
    await type(sandbox, commands(second, sandbox).update);
    const run = await sandbox.run({ steps });
    expect(run.steps.map(({ text }) => text).join(), sandbox.host).toMatch(/SECOND-TEXT.*STAMPED.*GUARDED/s);
    expect(run.received).not.toContain("FIRST-TEXT");

    const box = installedBox(sandbox, "1.0.1");
    expect(read(box, "CHANGELOG.md")).toContain("Changed the text of the skill hello.");
    const verified = await hostpack(["verify", box], { cwd: dir });
    expect
      .soft(verified, sandbox.host)
      .toMatchObject({ code: 0, stdout: expect.stringMatching(/^kit 1.0.1, .*: matches/) });
  }
}, 600_000);

// These read the catalogue that the library was made with.
test.each(allHosts)("after --to a library made by hand, %s installs the old plugin and the new", async (host) => {
  const server = await serveGit("team");
  const plugins = [{ name: "theirs", source: "./plugins/theirs" }];
  const to = initRepository({
    ".claude-plugin/marketplace.json": JSON.stringify({ name: "team", owner: { name: "Team" }, plugins }),
    "plugins/theirs/.claude-plugin/plugin.json": JSON.stringify({ name: "theirs", version: "1.0.0" }),
    "plugins/theirs/skills/wave/SKILL.md": skill("THEIR-TEXT", "Use to wave."),
  });
  git(to, "remote", "add", "origin", server.url);
  const result = await releaseAndPush(makeRepository(), "--to", to);
  const [add, install] = result.plugins[0].hosts.find((each) => each.host === host).install;

  const sandbox = await createHostSandbox(host);
  onTestFinished(() => sandbox.dispose());
  await type(sandbox, [add, install, install.map((word) => word.replace("kit@", "theirs@"))]);
  const run = await sandbox.run({ steps: [step.skill("hello"), step.skill("wave")] });
  expect(run.steps.map(({ text }) => text).join()).toMatch(/Say hello.*THEIR-TEXT/s);
});
