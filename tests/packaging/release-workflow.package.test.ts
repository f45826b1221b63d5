// Runs the commands of a new project's release workflow against a git server on loopback that protects main. GitHub
// itself is not run: plain git stands in for its checkout and its merge button, and a script for `gh`.
import fs from "node:fs";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { commit, git, read, serveGit } from "../release/support";
import { CLI, tempFolder, writeFiles } from "../support/project";
import { attempt, installPnpm, run } from "./outside";

const PROTECTION = `#!/bin/sh
while read -r old new ref; do
  [ "$ref" != refs/heads/main ] || { echo "Changes must be made through a pull request." >&2; exit 1; }
done
`;

/** Keeps the open pull request's title in \`pull\`, and each release's files in a folder. */
const GH = `#!/bin/bash
set -eu
: "$GH_TOKEN"
case "$1 $2" in
  "pr list") [ ! -f "$HUB/pull" ] || echo 7 ;;
  "pr create") [ ! -f "$HUB/pull" ] || exit 1; echo "$8" > "$HUB/pull" ;;
  "pr edit") [ -f "$HUB/pull" ] || exit 1; echo "$5" > "$HUB/pull" ;;
  "pr close") rm "$HUB/pull" ;;
  "release view") [ -d "$HUB/releases/$3" ] ;;
  "release create")
    [ ! -f "$HUB/down" ] || exit 1
    git ls-remote --exit-code origin "refs/tags/$3"
    folder="$HUB/releases/$3"
    mkdir "$folder"
    shift 3
    while [[ $1 != --* ]]; do cp "$1" "$folder"; shift; done ;;
  *) exit 2 ;;
esac
`;

const BOT = { GIT_CONFIG_GLOBAL: process.env.GIT_CONFIG_GLOBAL, GIT_CONFIG_NOSYSTEM: "1", CI: "true" };

beforeAll(installPnpm);

async function setUp(template: string, manager: string) {
  const [hub, dir, runner] = [tempFolder(), path.join(tempFolder(), "kit"), tempFolder()];
  const hosts = ["--host", "claude", "--host", "gemini"];
  await run(hub, ["node", CLI, "init", dir, "--template", template, "--package-manager", manager, ...hosts], BOT);
  commit(dir, {});
  const { url, bare } = await serveGit("team/kit");
  /** Moves main on the server, as only the merge button can. */
  const land = () => git(bare, "fetch", "--quiet", dir, "main:main");
  land();
  git(dir, "remote", "add", "origin", url);
  fs.writeFileSync(path.join(bare, "hooks/pre-receive"), PROTECTION, { mode: 0o755 });
  fs.writeFileSync(path.join(hub, "gh"), GH, { mode: 0o755 });
  fs.mkdirSync(path.join(hub, "releases"));

  return {
    hub,
    dir,
    bare,
    pullRequest: () => (fs.existsSync(path.join(hub, "pull")) ? read(hub, "pull").trim() : undefined),
    releases: () => fs.readdirSync(path.join(hub, "releases")),
    change(files: Record<string, string | null>) {
      commit(dir, files);
      land();
    },
    async merge(how: "--squash" | "--no-ff") {
      await run(dir, ["git", "fetch", "origin", "hostpack-release"], BOT);
      git(dir, "merge", "--no-commit", how, "FETCH_HEAD");
      this.change({});
      fs.rmSync(path.join(hub, "pull"));
    },
    async workflow() {
      const checkout = path.join(tempFolder(), "kit");
      await run(runner, ["git", "clone", "--quiet", url, checkout], BOT);
      const { steps } = parse(read(checkout, ".github/workflows/release.yml")).jobs.release;
      // The project's own tests are run by templates.package.test.ts.
      for (const step of steps.filter((each) => each.run && each.run !== `${manager} test`)) {
        const script = ["bash", "-eo", "pipefail", "-c", `PATH="$HUB:$PATH"\n${step.run}`];
        await run(checkout, script, { ...BOT, ...step.env, HUB: hub });
      }
    },
  };
}

const changeset = (name: string) => `---\n"${name}": patch\n---\n\nReword it.\n`;

test("a plugin is released through pull requests, and an empty changeset stalls nothing", async () => {
  const site = await setUp("tools", "npm");
  const { dir, bare, hub } = site;
  const refused = await attempt(dir, ["git", "push", "origin", ":main"], BOT);
  expect(refused.output).toContain("through a pull request");

  const config = read(dir, "hostpack.config.ts").replace("gemini]", "gemini, mcpb]");
  site.change({
    "hostpack.config.ts": `import { mcpb } from "hostpack/mcpb";\n${config}`,
    ".changeset/empty.md": "---\n---\n",
  });
  await site.workflow();
  expect([site.pullRequest(), git(bare, "tag"), site.releases()]).toEqual(["Release kit 0.1.0", "", []]);

  await site.merge("--squash");
  writeFiles(hub, { down: "" });
  await expect(site.workflow()).rejects.toThrow("exited with 1");
  fs.rmSync(path.join(hub, "down"));
  await site.workflow();
  expect(site.pullRequest()).toBeUndefined();
  expect(git(bare, "rev-parse", "kit--v0.1.0^{commit}")).toBe(git(bare, "rev-parse", "main"));
  expect(git(bare, "rev-parse", "gemini/kit^{tree}")).toBe(git(bare, "rev-parse", "main:releases/gemini/kit"));
  expect(await run(path.join(hub, "releases/kit--v0.1.0"), ["sha256sum", "--check", "SHA256SUMS"])).toBe(
    "kit-0.1.0-claude.zip: OK\nkit-0.1.0-gemini.zip: OK\nkit-0.1.0.mcpb: OK\n",
  );

  const file = "tools/save-note.ts";
  const text = read(dir, file);
  site.change({ [file]: text.replace('description: "', "$&NEW-TEXT ") });
  await expect(site.workflow()).rejects.toThrow("[version-reused]");
  site.change({ ".changeset/reword.md": changeset("kit") });
  await site.workflow();
  expect(site.pullRequest()).toBe("Release kit 0.1.1");

  site.change({ [file]: text, ".changeset/reword.md": null, ".changeset/empty.md": "---\n---\n" });
  await site.workflow();
  expect([site.pullRequest(), site.releases()]).toEqual([undefined, ["kit--v0.1.0"]]);
}, 900_000);

test("a marketplace publishes one plugin's merged release while another's change waits", async () => {
  const site = await setUp("marketplace", "pnpm");
  const { dir, bare } = site;
  await site.workflow();
  site.change({ "notes.txt": "Nothing for users.\n" });
  await site.workflow();
  await site.merge("--no-ff");
  await site.workflow();
  expect(site.releases()).toEqual(["branch-guard--v0.1.0", "pull-requests--v0.1.0"]);

  const reword = (file: string, word: string) => ({ [file]: read(dir, file).replace(word, `${word} now`) });
  const skill = "plugins/pull-requests/skills/open/skill.ts";
  site.change({ ...reword(skill, "pull request"), ".changeset/one.md": changeset("pull-requests") });
  await site.workflow();
  await site.merge("--squash");
  site.change({ "plugins/branch-guard/README.md": "# New\n", ".changeset/two.md": changeset("branch-guard") });
  await site.workflow();
  expect(site.releases()).toContain("pull-requests--v0.1.1");
  expect(git(bare, "show", "gemini/pull-requests:CHANGELOG.md")).toContain("Reword it.");
  expect(site.pullRequest()).toBe("Release branch-guard 0.1.1");
}, 900_000);
