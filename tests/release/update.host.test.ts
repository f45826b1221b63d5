import fs from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import type { ReleasedPlugin } from "../../packages/release/src";
import { createHostSandbox, type HostSandbox, step } from "../../packages/testing/src";
import { allHosts } from "../../packages/testing/src/index";
import { configForAll, profileOf } from "../support/hosts";
import { DRIVEN_PROGRAMS } from "../support/programs";
import { config, hostpack, listFiles, part, REPOSITORY, runProgram } from "../support/project";
import { commit, copyOf, git, initRepository, makeRepository, manifest, read, serveGit, skill } from "./support";

type Program = (typeof DRIVEN_PROGRAMS)[number];

const CHANGESETS = path.join(REPOSITORY, "node_modules/@changesets/cli/bin.js");

async function releaseAndPush(dir: string, ...flags: string[]) {
  const { stdout, stderr } = await hostpack(["release", "--push", "--json", ...flags], { cwd: dir });
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

/** As a user would, who agrees when the host asks. */
async function type(sandbox: HostSandbox, commands: string[][]) {
  for (const [program, ...args] of commands) {
    if (program === "git") {
      // The server is in this process, so this must not block.
      expect((await runProgram("git", args, { cwd: sandbox.project, env: sandbox.env })).code).toBe(0);
      continue;
    }
    const run = () => sandbox.exec(args, { input: "y\n" });
    let ended = await run();
    for (let left = 5; left && profileOf(sandbox.host).tryAgain?.test(ended.stderr); left--) ended = await run();
    const { exitCode, stdout, stderr } = ended;
    expect(exitCode, `${sandbox.host} ${args.join(" ")}\n${stdout}${stderr}`).toBe(0);
  }
}

async function sandboxOf({ host, env }: Program) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const sandbox = await createHostSandbox(host).finally(() => vi.unstubAllEnvs());
  onTestFinished(() => sandbox.dispose());
  return sandbox;
}

function stepsFor({ host, major }: Program, hosts: ReleasedPlugin["hosts"]) {
  const [steps] = hosts.filter((each) => each.host === host);
  return steps.laterMajors?.find((each) => each.major === major) ?? steps;
}

/** The host's own copy of the box, as opposed to its clone of the marketplace. */
function installedBox({ home }: HostSandbox, version: string): string {
  const logs = listFiles(home).filter(
    (file) => file.endsWith("/CHANGELOG.md") && !/marketplace|releases\/|_cacache/.test(file),
  );
  const [log, ...others] = logs.filter((file) => read(home, file).includes(`## ${version}`));
  expect(others).toEqual([]);
  return path.dirname(path.join(home, log as string));
}

describe("from a git server", () => {
  let dir: string;
  let bare: string;
  /** What each of two releases printed, and the server's repository after it. */
  const releases: { hosts: ReleasedPlugin["hosts"]; copy: string }[] = [];

  beforeAll(async () => {
    // Some hosts take only an address with an owner in it.
    const server = await serveGit("team/kit");
    bare = server.bare;
    dir = makeRepository({
      ...configForAll(),
      "skills/hello/SKILL.md": skill("The word is FIRST-TEXT."),
      "tools/stamp.ts": part("Tool", 'description: "Stamps.", effect: "read-only", run: () => "STAMPED"'),
      "hooks/guard.ts": part("Hook", 'event: "PreToolUse", tools: ["edit"], run: () => ({ deny: "GUARDED" })'),
    });
    git(dir, "remote", "add", "origin", server.url);
    git(bare, "symbolic-ref", "HEAD", "refs/heads/main");
    const first = await releaseAndPush(dir);
    expect(first).toMatchObject({ ok: true, pushed: true });
    releases.push({ hosts: first.plugins[0].hosts, copy: copyOf(bare) });

    commit(dir, { "skills/hello/SKILL.md": skill("The word is SECOND-TEXT.") });
    const refused = await hostpack(["release", "--push"], { cwd: dir });
    expect(refused.code).toBe(1);
    expect(refused.stderr).toContain("[version-reused]");
    expect(git(bare, "rev-parse", "main")).toBe(first.commit);

    expect((await hostpack(["diff", "--changeset"], { cwd: dir })).stdout).toContain("patch, to 1.0.1");
    const versioned = await runProgram(process.execPath, [CHANGESETS, "version"], { cwd: dir });
    expect(versioned.code, versioned.stdout + versioned.stderr).toBe(0);
    commit(dir, {});
    const second = await releaseAndPush(dir);
    expect(second.plugins[0].tag).toBe("kit--v1.0.1");
    expect(git(bare, "tag")).toBe("kit--v1.0.0\nkit--v1.0.1");
    releases.push({ hosts: second.plugins[0].hosts, copy: copyOf(bare) });
  }, 300_000);

  /** Puts the server where it was after a release, and gives that release's commands for a host. */
  function serve(index: number, program: Program) {
    const { hosts, copy } = releases[index];
    git(bare, "fetch", "--quiet", "--prune", copy, "+refs/*:refs/*");
    return stepsFor(program, hosts);
  }

  test.each(DRIVEN_PROGRAMS)(
    "$id installs a release, and an update brings the new text to the model",
    async (program) => {
      const steps = [step.skill("hello"), step.tool("stamp"), step.write("a.txt", "a\n", { expect: "denied" })];
      const sandbox = await sandboxOf(program);
      // As on Windows, where git converts line ends unless the repository says otherwise.
      fs.appendFileSync(path.join(sandbox.home, ".gitconfig"), "[core]\n\tautocrlf = true\n");
      await type(sandbox, serve(0, program).install);
      const before = await sandbox.run({ steps });
      expect(before.steps.map(({ text }) => text).join()).toMatch(/FIRST-TEXT.*STAMPED.*GUARDED/s);

      await type(sandbox, serve(1, program).update);
      const after = await sandbox.run({ steps });
      expect(after.steps.map(({ text }) => text).join()).toMatch(/SECOND-TEXT.*STAMPED.*GUARDED/s);
      expect(after.received).not.toContain("FIRST-TEXT");

      const box = installedBox(sandbox, "1.0.1");
      expect(read(box, "CHANGELOG.md")).toContain("Changed the text of the skill hello.");
      const verified = await hostpack(["verify", box], { cwd: dir });
      const [code, said] = profileOf(program.host).clonesDefaultBranchFirst
        ? [1, /^kit 1.0.1, .*\n {2}line-endings CHANGELOG.md\n$/]
        : [0, /^kit 1.0.1, .*: matches/];
      expect(verified).toMatchObject({ code, stdout: expect.stringMatching(said) });
    },
    600_000,
  );
});

test.each(DRIVEN_PROGRAMS.filter(({ host }) => !allHosts.includes(host)))(
  "$id installs two plugins of one repository side by side",
  async (program) => {
    const member = (name: string) => ({
      [`plugins/${name}/package.json`]: manifest("1.0.0", name),
      [`plugins/${name}/hostpack.config.ts`]: config(`boxes: [{ name: "${program.host}" }]`).replace("kit", name),
      [`plugins/${name}/skills/from-${name}/SKILL.md`]: skill(`TEXT-OF-${name}`),
    });
    const dir = makeRepository({
      "hostpack.config.ts": `import { defineMarketplace } from "hostpack";
        export default defineMarketplace({ name: "shop", owner: "Team", plugins: ["plugins/*"] });`,
      ...member("one"),
      ...member("two"),
    });
    const { url, bare } = await serveGit("team/shop");
    git(dir, "remote", "add", "origin", url);
    git(bare, "symbolic-ref", "HEAD", "refs/heads/main");
    const { plugins } = await releaseAndPush(dir);
    // The report prints each line once.
    const lines = new Set(
      plugins.flatMap(({ hosts }) => stepsFor(program, hosts).install.map((words) => words.join(" "))),
    );

    const sandbox = await sandboxOf(program);
    await type(
      sandbox,
      [...lines].map((line) => `${line}`.split(" ")),
    );
    const run = await sandbox.run({ steps: [step.skill("from-one"), step.skill("from-two")] });
    expect(run.steps.map(({ text }) => text).join()).toMatch(/TEXT-OF-one.*TEXT-OF-two/s);
  },
  600_000,
);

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
