import fs from "node:fs";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { verify } from "../../packages/release/src";
import { tempFolder, writeFiles } from "../support/project";
import {
  addRemote,
  cloneOf,
  codesOf,
  commit,
  copyOf,
  git,
  KILL,
  makeRepository,
  manifest,
  read,
  release,
  releaseWith,
  skill,
} from "./support";

const TEXT = "releases/claude/kit/skills/hello/SKILL.md";
/** Every git command of a release that writes, in order. A kill at any other is the same as one between two of these. */
const WRITERS = [
  "fast-import",
  "read-tree",
  "update-index -z",
  "write-tree",
  "commit-tree",
  "mktag",
  "update-ref",
  "update-index -q",
  "read-tree -m",
  "push",
];

let template: { dir: string; remote: string };
beforeAll(async () => {
  const dir = makeRepository({ "skills/hello/old/notes.md": "Old.\n" });
  template = { dir, remote: addRemote(dir) };
  expect((await release({ dir, push: true })).pushed).toBe(true);
  commit(dir, {
    "package.json": manifest("1.0.1"),
    "skills/hello/SKILL.md": skill("Say hi."),
    "skills/hello/old": null,
    "skills/hello/new.md": "New.\n",
  });
});

/** 1.0.0 is published, and 1.0.1 is ready to be. */
function ready() {
  const [dir, remote] = [copyOf(template.dir), copyOf(template.remote)];
  git(dir, "remote", "set-url", "origin", remote);
  return { dir, remote, source: git(dir, "rev-parse", "HEAD") };
}

/** The one version that a folder's boxes, record and catalogues all have. */
async function versionIn(dir: string): Promise<string> {
  const { ok, boxes } = await verify({ dir });
  expect(ok).toBe(true);
  for (const folder of [".claude-plugin", ".agents/plugins", ".github/plugin"])
    expect(read(dir, `${folder}/marketplace.json`)).toContain(`"version": "${boxes[0].version}"`);
  return boxes[0].version;
}

async function expectFinished({ dir, remote, source }: ReturnType<typeof ready>) {
  const head = git(dir, "rev-parse", "HEAD");
  expect(git(dir, "rev-parse", "HEAD^")).toBe(source);
  expect(git(remote, "rev-parse", "main", "kit--v1.0.1^{commit}")).toBe(`${head}\n${head}`);
  expect(git(dir, "status", "--porcelain")).toBe("");
  expect(await versionIn(dir)).toBe("1.0.1");
  expect(fs.readdirSync(path.join(dir, "release-assets/kit--v1.0.1"))).toHaveLength(4);
  expect(fs.readdirSync(path.join(dir, ".git")).join()).not.toMatch(/hostpack|\.lock/);
}

test("the list of steps is complete", async () => {
  const [state, log] = [ready(), path.join(tempFolder(), "log")];
  await releaseWith(state.dir, "", `echo "$*" >> "${log}"`);
  const readers =
    /^(-c \S+ )?(rev-parse|rev-list|ls-\w+|cat-file|config --list|symbolic-ref --quiet|for-each-ref|status|merge-base|check-ignore) ?/;
  const calls = fs.readFileSync(log, "utf8").trim().split("\n");
  expect(
    calls.filter((call) => !readers.test(call)).map((call, index) => call.slice(0, WRITERS[index]?.length)),
  ).toEqual(WRITERS);
  await expectFinished(state);
});

test.each([
  ["during the checks", "status", KILL],
  ...WRITERS.map((words) => [`before git ${words}`, words, KILL]),
  ["after the push", "push", `git "$@"; ${KILL}`],
])("killed %s, it leaves the old release or the new, and the next run finishes", async (_name, words, script) => {
  const state = ready();
  expect((await releaseWith(state.dir, words, script)).code).toBe(null);
  for (const repository of [state.dir, state.remote]) {
    const version = await versionIn(cloneOf(repository));
    expect(git(repository, "tag").split("\n").at(-1)).toBe(`kit--v${version}`);
  }
  await versionIn(state.dir);
  expect(codesOf(await release({ dir: state.dir, push: true }))).toEqual([]);
  await expectFinished(state);
});

const HALF_CHECKED_OUT = `touch .git/index.lock; git show HEAD:${TEXT} | head -c 30 > ${TEXT}; rm releases/records/kit.json; echo New. > releases/codex/kit/skills/hello/new.md; ${KILL}`;

test.each([
  ["with its own index locked", "update-index -z", `touch "$GIT_INDEX_FILE.lock"; ${KILL}`],
  [
    "with the refs locked",
    "update-ref",
    `touch .git/HEAD.lock .git/refs/heads/main.lock .git/refs/tags/kit--v1.0.1.lock; ${KILL}`,
  ],
  [
    "between the branch and the tag",
    "update-ref",
    `grep -v refs/tags | git "$@"; touch .git/refs/tags/kit--v1.0.1.lock; ${KILL}`,
  ],
  ["halfway through the checkout", "read-tree -m", HALF_CHECKED_OUT],
])("when git dies too, %s, the next run finishes", async (_name, words, script) => {
  const state = ready();
  expect((await releaseWith(state.dir, words, script)).code).toBe(null);
  await versionIn(cloneOf(state.dir));
  expect(codesOf(await release({ dir: state.dir, push: true }))).toEqual([]);
  await expectFinished(state);
});

test("the run that recovers may be killed too", async () => {
  const state = ready();
  await releaseWith(state.dir, "read-tree -m", HALF_CHECKED_OUT);
  expect((await releaseWith(state.dir, "checkout-index", KILL)).code).toBe(null);
  expect((await release({ dir: state.dir, dryRun: true })).ok).toBe(true);
  expect(codesOf(await release({ dir: state.dir, push: true }), "note")).toEqual(["release-resumed"]);
  await expectFinished(state);
});

test("recovery keeps what was edited after the kill", async () => {
  const { dir } = ready();
  await releaseWith(dir, "read-tree -m", KILL);
  const file = ".claude-plugin/marketplace.json";
  const edited = read(dir, file).replace("Test Author", "Someone Else");
  writeFiles(dir, { [file]: edited });
  expect(codesOf(await release({ dir }))).toEqual(["changes-uncommitted"]);
  expect([read(dir, file), git(dir, "status", "--porcelain")]).toEqual([edited, ` M ${file}`]);
});

test("a commit that arrives meanwhile is never overwritten", async () => {
  const { dir } = ready();
  const { stdout } = await releaseWith(dir, "update-ref", "git commit -q --allow-empty -m Meanwhile </dev/null");
  expect(codesOf(JSON.parse(stdout))).toEqual(["git-failed"]);
  expect([git(dir, "log", "-1", "--format=%s"), git(dir, "tag")]).toEqual(["Meanwhile", "kit--v1.0.0"]);
  expect(await release({ dir, push: true })).toMatchObject({ ok: true, pushed: true });
});

test("two runs at once make one release", async () => {
  const [state, meeting] = [ready(), tempFolder()];
  // Neither goes for the lock until both are about to.
  const meet = `touch "${meeting}/$PPID"; while [ $(ls "${meeting}" | wc -l) -lt 2 ]; do sleep 0.05; done`;
  const runs = await Promise.all([1, 2].map(() => releaseWith(state.dir, "rev-parse --show-toplevel", meet)));
  const outcomes = runs.map(({ code, stdout }) => [code, "commit" in JSON.parse(stdout)]);
  expect(outcomes.sort()).toEqual([
    [0, false],
    [0, true],
  ]);
  await expectFinished(state);
});

test("of two clones that push at once, the second changes nothing on the remote", async () => {
  const state = ready();
  const rival = copyOf(state.dir);
  commit(rival, { "skills/hello/SKILL.md": skill("Say howdy.") });
  expect((await release({ dir: rival })).ok).toBe(true);
  const { stdout } = await releaseWith(state.dir, "push", `git -C "${rival}" push -q --tags origin main`);
  expect(codesOf(JSON.parse(stdout))).toEqual(["push-failed"]);
  expect(git(state.remote, "rev-parse", "main", "kit--v1.0.1")).toBe(git(rival, "rev-parse", "main", "kit--v1.0.1"));
});
