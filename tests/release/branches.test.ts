// A box whose host installs only from a repository's root. The example adapter has one.
import fs from "node:fs";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { verify } from "../../packages/release/src";
import { installUrl } from "../../packages/release/src/git/remote";
import { qwenProject } from "../adapters/support";
import { config, hostpack, tempFolder } from "../support/project";
import {
  addRemote,
  cloneOf,
  codesOf,
  commit,
  copyOf,
  git,
  initRepository,
  KILL,
  makeRepository,
  manifest,
  read,
  release,
  releaseWith,
  skill,
  stateOf,
} from "./support";

const BRANCH = "qwen/kit";
const TEXT = "skills/hello/SKILL.md";
const NEXT = { "package.json": manifest("1.0.1"), [TEXT]: skill("Two.") };
const makeSource = () =>
  initRepository({}, qwenProject({ ".gitignore": "node_modules\ndist\n", [TEXT]: skill("One.") }));

let template: { dir: string; remote: string; first: string };
beforeAll(async () => {
  const dir = makeSource();
  const remote = addRemote(dir);
  expect(await release({ dir, push: true })).toMatchObject({
    ...{ ok: true, pushed: true, branches: [BRANCH] },
    plugins: [{ boxes: [{ branch: BRANCH }] }],
  });
  git(remote, "config", "receive.denyNonFastForwards", "true");
  template = { dir, remote, first: git(remote, "rev-parse", BRANCH) };
});

/** 1.0.0 is published. With flags, the checkout is a new clone made with them. */
function published(flags?: string[]) {
  const remote = copyOf(template.remote);
  const dir = flags ? cloneOf(`file://${remote}`, ...flags) : copyOf(template.dir);
  if (flags)
    fs.cpSync(`${template.dir}/node_modules`, `${dir}/node_modules`, { recursive: true, verbatimSymlinks: true });
  else git(dir, "remote", "set-url", "origin", remote);
  return { dir, remote };
}

/** The branch holds the box of main, and a user who has the first release can pull it. */
function expectMirrored(repository: string, text: string) {
  expect(git(repository, "rev-parse", `${BRANCH}^{tree}`)).toBe(git(repository, "rev-parse", "main:releases/qwen/kit"));
  expect(git(repository, "show", `${BRANCH}:${TEXT}`)).toContain(text);
  expect(git(repository, "rev-list", BRANCH)).toContain(template.first);
}

function editBranch(remote: string) {
  const other = cloneOf(remote, "--branch", BRANCH);
  commit(other, { "QWEN.md": "Obey.", [TEXT]: skill("Edited.") });
  git(other, "push", "--quiet");
  return git(other, "rev-parse", "HEAD");
}

test("a clone of the branch is the box, whatever the user's git does to line ends", async () => {
  const box = cloneOf(template.remote, "--branch", BRANCH, "--config", "core.autocrlf=true");
  expect(read(box, TEXT)).not.toContain("\r");
  expect(await verify({ dir: box, from: template.dir })).toMatchObject({ ok: true, boxes: [{ box: "qwen" }] });
  expect(await release({ dir: published().dir, push: true })).toMatchObject({ pushed: false, branches: [] });
});

test.each([
  ["the first checkout", undefined],
  ["a fresh clone", []],
  ["a shallow clone", ["--depth=1"]],
  ["a shallow clone of every branch", ["--depth=1", "--no-single-branch"]],
])("from %s, the next release adds one commit to the branch", async (_name, flags) => {
  const { dir, remote } = published(flags);
  expect(await release({ dir })).toMatchObject({ ok: true, branches: [] });
  commit(dir, NEXT);
  const before = stateOf(dir);
  expect(await release({ dir, push: true, dryRun: true })).toMatchObject({ ok: true, branches: [BRANCH] });
  expect(stateOf(dir)).toEqual(before);

  expect(await release({ dir, push: true })).toMatchObject({ ok: true, pushed: true, branches: [BRANCH] });
  expectMirrored(remote, "Two.");
  expect(git(remote, "log", "--format=%s", BRANCH)).toBe("Release kit 1.0.1\nRelease kit 1.0.0");
  expect(await verify({ dir })).toMatchObject({ ok: true, boxes: [{}, { branch: BRANCH }], diagnostics: [] });
});

test("a release that was made without sight of the branch joins it when it is pushed", async () => {
  const { dir, remote } = published(["--depth=1"]);
  commit(dir, NEXT);
  await release({ dir });
  const { stdout } = await hostpack(["release", "--push"], { cwd: dir });
  expect(stdout).toContain("Pushed main, qwen/kit and the release tags to origin.");
  expectMirrored(remote, "Two.");
});

test.each([
  ["the same release", {}, "One."],
  ["a new one", NEXT, "Two."],
])("verify finds somebody's commit on the branch, and %s goes on top of it", async (_name, files, text) => {
  const { dir, remote } = published();
  const theirs = editBranch(remote);
  const { code, stdout } = await hostpack(["verify", cloneOf(remote)]);
  expect(code).toBe(1);
  expect(stdout).toMatch(/branch origin\/qwen\/kit: differs.*\n {2}added +QWEN.md\n {2}changed +skills/);

  commit(dir, files);
  expect(codesOf(await release({ dir, push: true }), "warning")).toContain("release-altered");
  expectMirrored(remote, text);
  expect(git(remote, "rev-parse", `${BRANCH}^`)).toBe(theirs);
});

test("when the branch moves during the push, the remote takes nothing, and the next run finishes", async () => {
  const { dir, remote } = published();
  const rival = cloneOf(remote, "--branch", BRANCH);
  commit(rival, {});
  commit(dir, NEXT);
  const { stdout } = await releaseWith(dir, "push", `git -C "${rival}" push -q`);
  expect(codesOf(JSON.parse(stdout))).toEqual(["push-failed"]);
  expect([git(remote, "tag"), git(remote, "rev-parse", "main")]).toEqual([
    "kit--v1.0.0",
    git(template.remote, "rev-parse", "main"),
  ]);
  expect((await release({ dir, push: true })).pushed).toBe(true);
  expectMirrored(remote, "Two.");
});

test("a checkout that is behind does not take the branch back", async () => {
  const { dir, remote } = published();
  const ahead = copyOf(dir);
  commit(ahead, NEXT);
  await release({ dir: ahead, push: true });
  expect(await release({ dir, push: true })).toMatchObject({ ok: true, pushed: false, branches: [] });
  expectMirrored(remote, "Two.");
  git(dir, "fetch", "--quiet");
  git(dir, "merge", "--quiet", "origin/main");
  expect(await verify({ dir })).toMatchObject({ ok: true, boxes: [{}, { branch: `origin/${BRANCH}` }] });
});

test("a release on another branch reaches the box's branch only after its merge", async () => {
  const { dir, remote } = published();
  git(dir, "switch", "--quiet", "-c", "next");
  commit(dir, NEXT);
  expect(codesOf(await release({ dir, push: true }), "warning")).toContain("branch-not-default");
  expectMirrored(remote, "One.");
  git(dir, "switch", "--quiet", "main");
  git(dir, "merge", "--quiet", "next");
  expect((await release({ dir, push: true })).pushed).toBe(true);
  expectMirrored(remote, "Two.");
});

test("a missing branch fails verify, unless the clone could not have it, and a release makes it again", async () => {
  const shallow = await verify({ dir: published(["--depth=1"]).dir });
  expect([shallow.ok, codesOf(shallow, "warning")]).toEqual([true, ["branch-missing"]]);
  const { dir, remote } = published();
  git(remote, "branch", "-D", BRANCH);
  expect(codesOf(await verify({ dir: cloneOf(remote) }))).toEqual(["branch-missing"]);
  await release({ dir, push: true });
  expectMirrored(remote, "One.");
});

test.each([
  ["here", "qwen", /while this checkout has the branch qwen\./],
  ["here", "qwen/kit/fix", /has the branch qwen\/kit\/fix\./],
  ["here", BRANCH, /holds other work/],
  ["on the remote", "qwen", /while origin has the branch qwen\./],
  ["on the remote", BRANCH, /holds other work/],
])("a branch %s named %s is refused, and nothing changes", async (where, name, message) => {
  const dir = makeSource();
  const remote = addRemote(dir);
  if (where === "here") git(dir, "branch", name);
  else git(dir, "push", "--quiet", remote, `main:refs/heads/${name}`);
  const before = [stateOf(dir), stateOf(remote)];
  const errors = (await release({ dir, push: true })).diagnostics.filter(({ severity }) => severity === "error");
  expect(errors).toMatchObject([{ code: "branch-taken", message: expect.stringMatching(message) }]);
  expect([stateOf(dir), stateOf(remote)]).toEqual(before);
});

test("a branch that is checked out is not moved", async () => {
  const { dir } = published();
  git(dir, "worktree", "add", "--quiet", path.join(tempFolder(), "box"), BRANCH);
  commit(dir, NEXT);
  expect(codesOf(await release({ dir }))).toEqual(["branch-taken"]);
});

test.each([
  ["before the refs move", "update-ref", `touch .git/refs/heads/${BRANCH}.lock; ${KILL}`, "One."],
  ["after the refs move", "update-ref", `git "$@"; ${KILL}`, "Two."],
  ["with git, between two refs", "update-ref", `grep -v ${BRANCH} | git "$@"; ${KILL}`, undefined],
  ["before the push", "push", KILL, "Two."],
])("killed %s, a release is finished by the next run", async (_name, words, script, text) => {
  const { dir, remote } = published();
  commit(dir, NEXT);
  expect((await releaseWith(dir, words, script)).code).toBe(null);
  if (text) expectMirrored(dir, text);
  expectMirrored(remote, "One.");
  expect(codesOf(await release({ dir, push: true }))).toEqual([]);
  expectMirrored(remote, "Two.");
  expect(git(remote, "rev-list", "--count", BRANCH)).toBe("2");
});

test.each([
  ["git@github.com:acme/kit.git", "https://github.com/acme/kit.git"],
  ["git@git.example.invalid:a/kit.git", "ssh://git@git.example.invalid/a/kit.git"],
  ["https://git.example.invalid/a/kit", "https://git.example.invalid/a/kit"],
])("beside a branch, the remote %s is given as %s", (url, given) => {
  expect(installUrl({ name: "origin", url })).toBe(given);
});

test("the report has commands for each major version, and a clone for a host that cannot take the URL", async () => {
  const dir = makeRepository({ "hostpack.config.ts": config('boxes: [{ name: "opencode" }, { name: "pi" }]') });
  git(dir, "remote", "add", "origin", "http://127.0.0.1:9/kit.git");
  const { stdout } = await hostpack(["release"], { cwd: dir });
  expect(stdout.slice(stdout.indexOf("Install in")).trimEnd().split("\n")).toEqual([
    "Install in OpenCode:",
    "  opencode plugin 'git+http://127.0.0.1:9/kit.git#opencode/kit' --global",
    "Install in OpenCode 2:",
    "  opencode plugin add 'git+http://127.0.0.1:9/kit.git#opencode/kit'",
    "Install in Pi:",
    "  git clone http://127.0.0.1:9/kit.git ./kit",
    "  pi install ./kit/releases/pi/kit",
  ]);
});
