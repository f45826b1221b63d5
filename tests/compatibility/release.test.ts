import path from "node:path";
import { expect, test } from "vitest";
import { verify } from "../../packages/release/src";
import { cloneOf, codesOf, commit, diff, git, manifest, read, release, skill } from "../release/support";
import { writeFiles } from "../support/project";

const BOXES = ["claude", "codex", "agent-plugins"];
const released = () => cloneOf(path.join(import.meta.dirname, "fixtures/release.bundle"));
const intact = (version: string) => ({ ok: true, boxes: BOXES.map((box) => ({ box, version, differences: [] })) });

test("a release that 0.1.0 made verifies, until a file of it is changed", async () => {
  const dir = released();
  expect(await verify({ dir })).toMatchObject(intact("1.0.0"));
  writeFiles(dir, { "releases/codex/kit/skills/hello/SKILL.md": "Changed." });
  expect((await verify({ dir })).ok).toBe(false);
});

test("it takes a patch release", async () => {
  const dir = released();
  commit(dir, {
    "package.json": manifest("1.0.1"),
    "CHANGELOG.md": "# kit\n\n## 1.0.1\n\n## 1.0.0\n",
    "skills/hello/SKILL.md": skill("Say hi."),
  });
  expect((await diff({ dir })).plugins).toMatchObject([{ released: "1.0.0", bump: "patch", versionFits: true }]);

  expect(codesOf(await release({ dir }))).toEqual([]);
  expect(git(dir, "tag")).toBe("kit--v1.0.0\nkit--v1.0.1");
  for (const box of BOXES) expect(read(dir, `releases/${box}/kit/skills/hello/SKILL.md`)).toContain("Say hi.");
  expect(await verify({ dir })).toMatchObject(intact("1.0.1"));
});
