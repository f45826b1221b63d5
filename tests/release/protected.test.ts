import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { addRemote, cloneOf, commit, git, makeRepository, release } from "./support";

test("a protected branch takes nothing, and the way round that the message gives finishes the release", async () => {
  const dir = makeRepository();
  const bare = addRemote(dir);
  git(dir, "push", "--set-upstream", "origin", "main");
  fs.writeFileSync(path.join(bare, "hooks/pre-receive"), "#!/bin/sh\n! grep -q ' refs/heads/main$'\n", { mode: 0o755 });

  const { diagnostics } = await release({ dir, push: true });
  const fix = diagnostics.find(({ code }) => code === "push-failed")?.fix ?? "";
  expect(git(bare, "tag")).toBe("");
  git(dir, ...(/run git (push .*?),/.exec(fix)?.[1].split(" ") ?? []));

  const merger = cloneOf(bare);
  commit(merger, { "notes.txt": "Meanwhile.\n" });
  git(merger, "merge", "--no-edit", "origin/hostpack-release");
  git(bare, "fetch", merger, "main:main");

  git(dir, "pull", "--no-rebase");
  expect(await release({ dir, push: true })).toMatchObject({ ok: true, pushed: true });
  expect(git(bare, "tag", "--merged", "main")).toBe("kit--v1.0.0");
});
