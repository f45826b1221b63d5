import { createHash } from "node:crypto";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { build } from "../../packages/compiler/src/build";
import { verify } from "../../packages/release/src";
import { addressOf, installSource } from "../../packages/release/src/git/remote";
import { zipOf } from "../../packages/release/src/publish/assets";
import { config, hostpack, listFiles, part, REPOSITORY, runProgram, tempFolder, writeFiles } from "../support/project";
import {
  addRemote,
  cloneOf,
  codesOf,
  commit,
  copyOf,
  git,
  initRepository,
  makeRepository,
  manifest,
  read,
  readJson,
  release,
  skill,
  stateOf,
} from "./support";

const { unzipSync } = createRequire(path.join(REPOSITORY, "packages/release/"))("fflate");
const CATALOGUES = [
  ".claude-plugin/marketplace.json",
  ".agents/plugins/marketplace.json",
  ".github/plugin/marketplace.json",
];
const NEXT = { "package.json": manifest("1.0.1"), "skills/hello/SKILL.md": skill("Say hi.") };

describe("a first release, from a checkout whose settings would damage it", () => {
  let dir: string;
  let result: Awaited<ReturnType<typeof release>>;
  let before: string;
  let planned: Awaited<ReturnType<typeof hostpack>>;

  beforeAll(async () => {
    dir = makeRepository({
      "CHANGELOG.md": "# kit\n\n## 1.0.0\n",
      "bin/greet.ts": 'console.log("GREETED");',
      "hooks/guard.ts": part("Hook", 'event: "PreToolUse", tools: ["shell"], run: () => ({ deny: "GUARDED" })'),
      "tools/stamp.ts": part("Tool", 'description: "Stamps.", effect: "read-only", run: () => "STAMPED"'),
      "skills/hello/run.sh": "#!/bin/sh\necho $Id$\n",
      "skills/hello/dos.txt": "one\r\ntwo\r\n",
      "skills/hello/é ü.bin": Uint8Array.from([0, 13, 10, 255]),
      "skills/hello/.env": "TOKEN=hunter2\n",
      "skills/hello/key.pem": `-----BEGIN PRIVATE KEY-----\n${"A".repeat(64)}\n-----END PRIVATE KEY-----\n`,
      "skills/hello/.DS_Store": "x",
      "skills/hello/node_modules/x/index.js": "x",
    });
    commit(dir, {
      ".gitignore": "node_modules\ndist\nlib/\n*.cjs\n.mcp.json\nreleases/\n.github\n",
      ".gitattributes": "/releases/** text ident\n",
    });
    git(dir, "config", "core.autocrlf", "true");
    git(dir, "config", "core.fileMode", "false");
    git(dir, "remote", "add", "origin", "https://me:hunter2@github.com/acme/kit.git");
    fs.writeFileSync(path.join(dir, ".git/hooks/pre-commit"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
    before = git(dir, "rev-parse", "HEAD");
    const state = stateOf(dir);
    planned = await hostpack(["release", "--dry-run"], { cwd: dir });
    expect(stateOf(dir)).toEqual(state);
    result = await release({ dir });
  });

  test("the dry run prints the plan, each host's commands and the warning about hooks", () => {
    expect(planned.code).toBe(0);
    for (const text of [
      "Would release kit 1.0.0, tagged kit--v1.0.0",
      `Would commit ${result.files.written.length} files to main`,
      "claude plugin marketplace add acme/kit\n  claude plugin install kit@kit",
      "codex plugin add kit@kit",
      "copilot plugin install kit@kit",
    ])
      expect(planned.stdout).toContain(text);
    expect(planned.stderr).toContain("Codex users will be asked to approve the hooks of kit.");
    expect(planned.stdout + JSON.stringify(result)).not.toContain("hunter2");
  });

  test("it is one commit with an annotated tag, and leaves the checkout clean", () => {
    expect(result).toMatchObject({ ok: true, pushed: false, commit: git(dir, "rev-parse", "HEAD") });
    expect(git(dir, "rev-parse", "HEAD^", "kit--v1.0.0^{commit}")).toBe(`${before}\n${result.commit}`);
    expect(git(dir, "cat-file", "-t", "kit--v1.0.0")).toBe("tag");
    expect(git(dir, "status", "--porcelain")).toBe("");
    expect(git(dir, "fsck", "--strict")).toBe("");
    expect(CATALOGUES.map((file) => readJson(dir, file).plugins)).toMatchObject([
      [{ name: "kit", version: "1.0.0", source: "./releases/claude/kit" }],
      [{ name: "kit", version: "1.0.0", source: { path: "./releases/codex/kit" } }],
      [{ name: "kit", version: "1.0.0", source: "./releases/agent-plugins/kit" }],
    ]);
  });

  test("a clone with autocrlf has the build's very bytes and exec bits, and they run", async () => {
    const clone = cloneOf(dir, "-c", "core.autocrlf=true");
    const { out } = await build({ dir, out: path.join(tempFolder(), "dist") });
    const contents = (root: string) =>
      listFiles(root).map((file) => [
        file,
        fs.readFileSync(path.join(root, file), "hex"),
        fs.statSync(path.join(root, file)).mode & 0o100,
      ]);
    for (const box of ["claude", "codex", "agent-plugins"])
      expect(contents(path.join(clone, "releases", box))).toEqual(contents(path.join(out, box)));
    expect(read(clone, "skills/hello/SKILL.md")).toContain("\r\n");
    expect(read(clone, "releases/codex/kit/CHANGELOG.md")).toBe("# kit\n\n## 1.0.0\n");
    expect((await runProgram(path.join(clone, "releases/claude/kit/bin/greet"), [])).stdout).toBe("GREETED\n");
    expect((await verify({ dir: clone })).ok).toBe(true);
    expect((await verify({ dir })).ok).toBe(true);

    // The source of that clone did change, and would ship so.
    fs.symlinkSync(path.join(dir, "node_modules"), path.join(clone, "node_modules"));
    commit(clone, { "package.json": manifest("1.0.1"), ".gitignore": "node_modules\n" });
    expect(codesOf(await release({ dir: clone }))).toEqual(["line-endings-unstable"]);
  });

  test("secrets and litter are in no box and no record", () => {
    const released = git(dir, "ls-files", "releases");
    expect(released).toContain("skills/hello/run.sh");
    expect(released + read(dir, "releases/records/kit.json")).not.toMatch(
      /\.env|key\.pem|DS_Store|node_modules|hunter2/,
    );
    expect(codesOf(result, "warning").filter((code) => code === "secret-withheld")).toHaveLength(2);
  });

  test("each zip has its box with dotfiles and exec bits, outside git, and runs without the bits", async () => {
    const assets = result.plugins[0].assets;
    const sums = assets
      .slice(0, -1)
      .map((file) => `${createHash("sha256").update(fs.readFileSync(file)).digest("hex")}  ${path.basename(file)}\n`);
    expect(fs.readFileSync(assets[3], "utf8")).toBe(sums.join(""));
    expect(git(dir, "ls-files")).not.toMatch(/\.zip|SHA256/);

    const zip = fs.readFileSync(assets[0]);
    // In the directory, the signature of the next record follows a name.
    const modeOf = (name: string) => zip.readUInt32LE(zip.lastIndexOf(`${name}PK`) - 8) >>> 16;
    expect([modeOf("bin/greet"), modeOf("skills/hello/run.sh"), modeOf(".mcp.json")]).toEqual([
      0o100755, 0o100755, 0o100644,
    ]);

    const box = tempFolder();
    writeFiles(box, unzipSync(zip));
    expect((await verify({ dir: box, from: dir })).boxes[0].differences).toEqual([
      { path: "bin/greet", kind: "exec-bit" },
      { path: "skills/hello/run.sh", kind: "exec-bit" },
    ]);
    const start = ({ command, args }: { command: string; args: string[] }, input: object) =>
      runProgram(
        command,
        args.map((arg) => arg.replaceAll("${CLAUDE_PLUGIN_ROOT}", box)),
        { input: `${JSON.stringify(input)}\n` },
      );
    const call = {
      hook_event_name: "PreToolUse",
      session_id: "s",
      cwd: box,
      tool_name: "Bash",
      tool_input: { command: "ls" },
    };
    const { command: line } = readJson(box, "hooks/hooks.json").hooks.PreToolUse[0].hooks[0];
    const hook = await start({ command: "sh", args: ["-c", line] }, call);
    expect(hook.stdout + hook.stderr).toContain("GUARDED");
    const server = await start(readJson(box, ".mcp.json").mcpServers.kit, {
      jsonrpc: "2.0",
      id: 1,
      method: "tools/list",
    });
    expect(server.stdout).toContain("Stamps.");
  });

  test("unchanged content publishes nothing and says so, and lost zips come back the same in any time zone", async () => {
    const copy = copyOf(dir);
    const state = stateOf(copy);
    fs.rmSync(path.join(copy, "release-assets"), { recursive: true });
    const again = await hostpack(["release"], { cwd: copy, env: { ...process.env, TZ: "Pacific/Kiritimati" } });
    expect(again.stdout).toMatch(/^kit 1.0.0 is unchanged, and its release is not pushed yet.\n.*with --push.\n$/);
    expect(stateOf(copy)).toEqual(state);
    git(copy, "update-ref", "refs/remotes/origin/main", "HEAD");
    expect(await hostpack(["release"], { cwd: copy })).toMatchObject({
      code: 0,
      stdout: "kit 1.0.0 is unchanged.\nNothing to publish.\n",
    });
  });

  test("the next release removes what is gone, and warns that hooks need approval again", async () => {
    const copy = copyOf(dir);
    fs.rmSync(path.join(copy, ".git/hooks/pre-commit"));
    commit(copy, {
      "package.json": manifest("2.0.0"),
      "skills/hello/dos.txt": null,
      "hostpack.config.ts": config('boxes: ["claude", "codex"]'),
    });
    const next = await release({ dir: copy });
    expect(next.diagnostics.find(({ code }) => code === "hooks-need-approval")?.message).toContain(
      "hooks of kit again",
    );
    expect(listFiles(path.join(copy, "releases")).join()).not.toMatch(/dos\.txt|agent-plugins/);
    expect(readJson(copy, CATALOGUES[2]).plugins).toEqual([]);
    expect(git(copy, "status", "--porcelain")).toBe("");
    expect((await verify({ dir: copy })).boxes.map(({ differences }) => differences)).toEqual([[], []]);
  });
});

test("a zip's bytes are fixed", () => {
  const zip = zipOf([{ path: ".a/b", data: Buffer.from("hello ".repeat(9)), executable: true }]);
  expect(createHash("sha256").update(zip).digest("hex")).toMatchInlineSnapshot(
    `"60de174a55ff73abaed4314c4e4602a21d90623f5515477fef7a525ad26b49bc"`,
  );
});

test.each([
  ["git@github.com:acme/kit.git", "github.com/acme/kit", "acme/kit"],
  ["ssh://git@GitHub.com:22/acme/kit/", "github.com/acme/kit", "acme/kit"],
  ["https://git.example.invalid/a/b/kit.git", "git.example.invalid/a/b/kit", "https://git.example.invalid/a/b/kit.git"],
  ["/srv/kit.git", undefined, "/srv/kit.git"],
  ["C:\\git\\kit", undefined, "C:\\git\\kit"],
  ["file:///srv/kit.git", undefined, "file:///srv/kit.git"],
])("the remote %s", (url, address, source) => {
  expect([addressOf(url), installSource({ name: "origin", url })]).toEqual([address, source]);
});

describe("after 1.0.0", () => {
  let released: string;
  beforeAll(async () => {
    released = makeRepository();
    expect((await release({ dir: released })).ok).toBe(true);
  });

  const edit = (files: Parameters<typeof commit>[1]) => (dir: string) => commit(dir, files);
  const next = (then: (dir: string) => unknown) => (dir: string) => {
    commit(dir, NEXT);
    return then(dir);
  };
  const record = (change: object) => (dir: string) =>
    commit(dir, {
      "releases/records/kit.json": JSON.stringify({ ...readJson(dir, "releases/records/kit.json"), ...change }),
    });

  test.each<[string, string, (dir: string) => unknown, object?]>([
    ["changed content under the version", "version-reused", edit({ "skills/hello/SKILL.md": skill("Say hi.") })],
    ["a changed changelog under the version", "version-reused", edit({ "CHANGELOG.md": "# kit\n" })],
    ["a lower version", "version-lower", edit({ "package.json": manifest("0.9.0") })],
    ["a version that differs only in its build", "version-lower", edit({ "package.json": manifest("1.0.0+b") })],
    [
      "a patch that adds a skill",
      "bump-too-small",
      edit({ ...NEXT, "skills/wave/SKILL.md": skill("Wave.", "Use to wave.") }),
    ],
    ["a prerelease", "prerelease-misplaced", edit({ "package.json": manifest("1.1.0-beta.0") })],
    ["an edit that is not committed", "changes-uncommitted", (dir) => writeFiles(dir, NEXT)],
    ["a file that is not tracked", "changes-uncommitted", next((dir) => writeFiles(dir, { "skills/hello/a.md": "a" }))],
    ["a failed build", "syntax-error", edit({ ...NEXT, "tools/a.ts": "export default (" })],
    ["a failed check", "json-invalid", edit({ "package.json": manifest("2.0.0"), "public/.mcp.json": "{" })],
    ["a detached HEAD", "repository-unfit", next((dir) => git(dir, "checkout", "--quiet", "--detach"))],
    ["another git command's lock", "repository-unfit", next((dir) => writeFiles(dir, { ".git/index.lock": "" }))],
    ["a tag that is someone else's", "tag-taken", next((dir) => git(dir, "tag", "kit--v1.0.1"))],
    ["a commit that edited a box", "release-altered", edit({ "releases/codex/kit/skills/hello/SKILL.md": "x" })],
    [
      "attributes that would ship",
      "line-endings-unstable",
      edit({ ...NEXT, "public/.gitattributes": "* text eol=crlf\n" }),
    ],
    ["a record of a newer format", "record-too-new", record({ format: 2 })],
    ["a damaged record", "record-invalid", record({ boxes: 7 })],
    ["a damaged catalogue", "json-invalid", edit({ ...NEXT, [CATALOGUES[1]]: "{" })],
    ["an unknown plugin", "plugin-unknown", edit(NEXT), { plugin: "kot" }],
    ["--push with no remote", "push-failed", edit(NEXT), { push: true }],
    ["--to a folder that is no checkout", "repository-unfit", edit(NEXT), { to: tempFolder() }],
    [
      "a source that is not in git",
      "repository-unfit",
      (dir) => fs.rmSync(path.join(dir, ".git"), { recursive: true }),
    ],
  ])("it refuses %s, and changes nothing", async (_name, code, prepare, options) => {
    const dir = copyOf(released);
    prepare(dir);
    const state = stateOf(dir);
    const result = await release({ dir, ...options });
    expect([result.ok, ...new Set(codesOf(result))]).toEqual([false, code]);
    expect(stateOf(dir)).toEqual(state);
  });

  test("--allow-small-bump overrides the size of the bump, and no other refusal", async () => {
    const dir = copyOf(released);
    commit(dir, { "skills/wave/SKILL.md": skill("Wave.", "Use to wave.") });
    expect(codesOf(await release({ dir, allowSmallBump: true }))).toEqual(["version-reused"]);
    commit(dir, NEXT);
    const { code, stdout, stderr } = await hostpack(["release", dir, "--allow-small-bump"]);
    expect([code, git(dir, "tag", "--points-at")]).toEqual([0, "kit--v1.0.1"]);
    expect(stderr).toContain("warning package.json [bump-too-small]");
    expect(stdout).toContain("Added the skill wave.");
  });

  test("a reverted release's version takes only its own content again", async () => {
    const dir = copyOf(released);
    git(dir, "revert", "--no-edit", "HEAD");
    commit(dir, { "skills/hello/SKILL.md": skill("Say hi.") });
    expect(codesOf(await release({ dir }))).toEqual(["version-reused"]);
    git(dir, "revert", "--no-edit", "HEAD");
    expect(await release({ dir })).toMatchObject({ ok: true, commit: git(dir, "rev-parse", "HEAD") });
  });

  test("an ignored file that would ship is named, and a plugin that is gone", async () => {
    const dir = copyOf(released);
    commit(dir, {
      ".gitignore": "node_modules\n*.local.md\n",
      "skills/hello/mine.local.md": "x",
      "hostpack.config.ts": config().replace("kit", "kat"),
    });
    const result = await release({ dir, dryRun: true });
    expect(codesOf(result, "warning")).toEqual(expect.arrayContaining(["file-uncommitted", "plugin-orphaned"]));
    expect(result.plugins[0].hosts[0].install[1]).toContain("kat@kit");
  });

  test("only --push sends anything: commit and tags together, all or nothing, and never by force", async () => {
    const dir = copyOf(released);
    const remote = addRemote(dir);
    git(dir, "tag", "-a", "-m", "x", "private");
    git(dir, "config", "push.followTags", "true");
    git(dir, "config", "remote.origin.push", "+refs/*:refs/*");
    commit(dir, NEXT);
    expect(await release({ dir })).toMatchObject({ ok: true, pushed: false });
    expect((await hostpack(["release", dir, "--push", "--dry-run"])).stdout).toContain("Would push to origin.");

    const hook = path.join(remote, "hooks/update");
    fs.writeFileSync(hook, '#!/bin/sh\n[ "$1" != refs/tags/kit--v1.0.1 ]\n', { mode: 0o755 });
    expect(codesOf(await release({ dir, push: true }))).toEqual(["push-failed"]);
    expect(git(remote, "for-each-ref")).toBe("");
    fs.rmSync(hook);
    const sent = await release({ dir, push: true });
    expect(sent).toMatchObject({ ok: true, pushed: true, unpushed: [] });
    // No host installs from a bare repository's folder.
    expect(sent.plugins[0].hosts[0]).toMatchObject({ install: [expect.arrayContaining([dir]), {}], update: [] });
    expect(git(remote, "tag")).toBe("kit--v1.0.0\nkit--v1.0.1");

    // As in CI: no history and no tags.
    const other = cloneOf(`file://${remote}`);
    commit(other, { "notes.txt": "x" });
    git(other, "push", "--quiet");
    const shallow = cloneOf(`file://${remote}`, "--depth=1", "--no-tags");
    expect(await release({ dir: shallow, push: true })).toMatchObject({ ok: true, pushed: false });
    expect(git(shallow, "tag")).toBe("");

    commit(dir, { "package.json": manifest("1.0.2") });
    const [here, there] = [stateOf(dir), stateOf(remote)];
    expect((await release({ dir, push: true })).diagnostics[0].message).toContain(
      "has commits that this checkout lacks",
    );
    expect([stateOf(dir), stateOf(remote)]).toEqual([here, there]);
  });

  test("git's settings for signing are followed", async () => {
    const dir = copyOf(released);
    commit(dir, NEXT);
    const signer = path.join(tempFolder(), "sign");
    const script =
      "cat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; printf -- '-----BEGIN PGP SIGNATURE-----\\nSIGNED\\n-----END PGP SIGNATURE-----\\n'";
    fs.writeFileSync(signer, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    for (const [key, value] of Object.entries({
      "gpg.program": signer,
      "commit.gpgSign": "true",
      "tag.gpgSign": "true",
    }))
      git(dir, "config", key, value);
    expect((await release({ dir })).ok).toBe(true);
    for (const name of ["HEAD", "kit--v1.0.1"]) expect(git(dir, "cat-file", "-p", name)).toContain("SIGNED");
  });

  describe("--to another marketplace", () => {
    const theirs = '{ "name": "theirs",   "source": "./plugins/theirs", "n": 1.0, "by": "\\u00e9" }';
    const library = `{\r\n\t"name": "team",\r\n\t"owner": {"name": "Team"},\r\n\t"plugins": [\r\n\t\t${theirs}\r\n\t]\r\n}`;
    const makeLibrary = () =>
      initRepository({ [CATALOGUES[0]]: library, "plugins/theirs/skills/a/SKILL.md": skill("A.") });

    test("its other entries keep their bytes, and stay visible to every host", async () => {
      const [dir, to] = [copyOf(released), makeLibrary()];
      const head = git(dir, "rev-parse", "HEAD");
      const first = await release({ dir, to });
      expect(first.marketplace?.name).toBe("team");
      expect(codesOf(first, "warning").filter((code) => code === "catalogue-seeded")).toHaveLength(2);
      for (const file of CATALOGUES)
        expect(read(to, file).replace(/,\r\n\t\t\{\r\n\t\t\t"name": "kit".*\r\n\t\t\}/s, "")).toBe(library);
      expect([git(dir, "rev-parse", "HEAD"), git(to, "tag")]).toEqual([head, "kit--v1.0.0"]);

      const curated = read(to, CATALOGUES[0]).replace('"name": "kit",', '"name": "kit",\r\n\t\t\t"category": "fun",');
      commit(to, { [CATALOGUES[0]]: curated });
      commit(dir, NEXT);
      expect((await release({ dir, to })).ok).toBe(true);
      expect(read(to, CATALOGUES[0])).toBe(curated.replace("1.0.0", "1.0.1"));
      expect(git(to, "status", "--porcelain")).toBe("");

      const rival = makeRepository({ "package.json": manifest("9.0.0") });
      const state = stateOf(to);
      expect(codesOf(await release({ dir: rival, to }))).toEqual(["name-taken"]);
      commit(rival, { "hostpack.config.ts": config().replace("kit", "theirs") });
      expect(codesOf(await release({ dir: rival, to }))).toEqual(["name-taken"]);
      expect(stateOf(to)).toEqual(state);
    });

    test("it must be clean, and have room", async () => {
      const to = makeLibrary();
      writeFiles(to, { releases: "a file" });
      expect(codesOf(await release({ dir: released, to }))).toEqual(["changes-uncommitted"]);
      commit(to, {});
      expect(codesOf(await release({ dir: released, to }))).toEqual(["repository-unfit"]);
    });

    test("a prerelease goes to an empty repository, and not to a clone of its own", async () => {
      const dir = copyOf(released);
      commit(dir, { "package.json": manifest("1.1.0-beta.0") });
      expect(codesOf(await release({ dir, to: cloneOf(dir) }))).toEqual(["prerelease-misplaced"]);
      const to = initRepository(undefined, path.join(tempFolder(), "Kit Beta"));
      expect(await release({ dir, to })).toMatchObject({ ok: true, marketplace: { name: "kit-beta" } });
      commit(dir, { "package.json": manifest("1.1.0-beta.1"), "skills/wave/SKILL.md": skill("Wave.", "Use to wave.") });
      expect((await release({ dir, to })).ok).toBe(true);
      expect(git(to, "tag")).toBe("kit--v1.1.0-beta.0\nkit--v1.1.0-beta.1");
      expect((await verify({ dir: to })).ok).toBe(true);
    });
  });

  test("verify names each file that differs, for the current version and for an earlier one", async () => {
    const dir = copyOf(released);
    const installed = copyOf(path.join(dir, "releases/codex/kit"));
    commit(dir, NEXT);
    await release({ dir });
    expect(await verify({ dir: installed, from: dir })).toMatchObject({
      ok: true,
      boxes: [{ box: "codex", version: "1.0.0" }],
    });
    expect(codesOf(await verify({ dir: installed }))).toEqual(["record-missing"]);
    expect(codesOf(await verify({ dir: tempFolder() }))).toEqual(["record-missing"]);
    const file = ".codex-plugin/plugin.json";
    writeFiles(installed, { [file]: read(installed, file).replace("1.0.0", "1.0.5") });
    expect(codesOf(await verify({ dir: installed, from: dir }))).toEqual(["record-missing"]);

    const text = "skills/hello/SKILL.md";
    writeFiles(path.join(dir, "releases"), {
      [`claude/kit/${text}`]: "x",
      "claude/kit/node_modules/a/b.js": "x",
      "claude/kit/\x1b[2J": "x",
      [`codex/kit/${text}`]: read(dir, `releases/codex/kit/${text}`).replaceAll("\n", "\r\n"),
    });
    fs.rmSync(path.join(dir, "releases/agent-plugins/kit", text));
    const { code, stdout } = await hostpack(["verify"], { cwd: dir });
    expect(code).toBe(1);
    expect(stdout.replace(/sha256:\w+/g, "HASH").split("\n")).toEqual([
      "kit 1.0.1, claude: differs from HASH",
      "  added        \\u001b[2J",
      "  added        node_modules/",
      `  changed      ${text}`,
      "kit 1.0.1, codex: differs from HASH",
      `  line-endings ${text}`,
      "kit 1.0.1, agent-plugins: differs from HASH",
      `  missing      ${text}`,
      "",
    ]);
  });
});
