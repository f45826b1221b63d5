import { expect, test } from "vitest";
import { codesOf, commit, diff, makeRepository, release } from "./support";

const rule = (frontmatter, body) => `---\n${frontmatter}\n---\n${body}\n`;

test("diff tells what became of each rule since the release", async () => {
  const dir = makeRepository({
    "rules/style.md": rule("apply: always", "Be brief."),
    "rules/sql.md": rule("paths: [db]", "Use joins."),
    "rules/old.md": rule("paths: [a]", "Moved."),
    "rules/gone.md": rule("paths: [b]", "Gone."),
  });
  expect(codesOf(await release({ dir }))).toEqual([]);
  expect((await diff({ dir })).plugins[0].changes).toEqual([]);
  commit(dir, {
    "rules/style.md": rule("apply: always", "Be plain."),
    "rules/sql.md": rule("apply: always", "Use joins."),
    "rules/old.md": null,
    "rules/new.md": rule("paths: [a]", "Moved."),
    "rules/gone.md": null,
    "rules/css.md": rule('paths: ["*.css"]', "No floats."),
  });
  const { changes } = (await diff({ dir })).plugins[0];
  expect(
    changes
      .filter(({ text }) => text.includes(" rule "))
      .map(({ bump, text }) => `${bump}: ${text}`)
      .sort(),
  ).toEqual([
    "major: Removed the rule gone.",
    "minor: Added the rule css, which applies to *.css.",
    "minor: From now on, the rule sql is always on.",
    "patch: Changed the text of the rule style.",
    "patch: Renamed the rule old to new.",
  ]);
});
