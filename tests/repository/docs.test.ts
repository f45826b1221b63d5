import fs from "node:fs";
import path from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { GENERATED_PAGES, regenerate } from "../../scripts/docs/generated";
import { buildProject, REPOSITORY } from "../support/project";

const read = (file: string) => fs.readFileSync(path.join(REPOSITORY, file), "utf8");
const PAGES = ["README.md", ...fs.readdirSync(path.join(REPOSITORY, "docs")).map((name) => `docs/${name}`)].filter(
  (file) => file.endsWith(".md"),
);
const prose = (page: string) => read(page).replace(/^```[\s\S]*?^```/gm, "");

test.each(Object.keys(GENERATED_PAGES))("%s is as npm run docs writes it", (page) => {
  expect(read(page)).toBe(regenerate(read(page), GENERATED_PAGES[page]));
});

test("every link leads to a file and a heading that exist", () => {
  const anchors = (page: string) =>
    [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const links = PAGES.flatMap((page) =>
    [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, file, anchor]) => ({
      page,
      target: file ? path.posix.join(page, "..", file) : page,
      anchor,
    })),
  );
  const dead = links.filter(
    ({ target, anchor }) =>
      !fs.existsSync(path.join(REPOSITORY, target)) || (anchor && !anchors(target).includes(anchor)),
  );
  expect(links.length).toBeGreaterThan(30);
  expect(dead).toEqual([]);
});

test("the README links to every page", () => {
  expect(PAGES.slice(1).filter((page) => !read("README.md").includes(`](${page}`))).toEqual([]);
});

// A sample is a block whose first line names its file. Each page's samples make one plugin.
test.each([
  "README.md",
  ...["parts", "hooks", "shell", "tools", "settings", "remote", "many-parts", "rules", "state"].map(
    (name) => `docs/${name}.md`,
  ),
])("the samples of %s build and type-check", async (page) => {
  const samples = Object.fromEntries(
    [...read(page).matchAll(/^```ts\n\/\/ (\S+\.ts)\n([\s\S]*?)^```/gm)].map(([, file, code]) => [file, code]),
  );
  expect(Object.keys(samples)).not.toEqual([]);
  const { dir } = await buildProject({ "scripts/lint.py": "", ...samples });
  const program = ts.createProgram(
    Object.keys(samples).map((file) => path.join(dir, file)),
    {
      strict: true,
      noEmit: true,
      skipLibCheck: true,
      target: ts.ScriptTarget.ES2022,
      module: ts.ModuleKind.Preserve,
      paths: {
        hostpack: [path.join(REPOSITORY, "packages/hostpack/dist/index.d.ts")],
        "hostpack/*": [path.join(REPOSITORY, "packages/hostpack/dist/*.d.ts")],
      },
    },
  );
  expect(ts.getPreEmitDiagnostics(program).map(({ messageText }) => messageText)).toEqual([]);
});
