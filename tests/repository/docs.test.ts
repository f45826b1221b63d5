import fs from "node:fs";
import path from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { GENERATED_PAGES, regenerate } from "../../scripts/docs/generated";
import { buildProject, listFiles, part, REPOSITORY } from "../support/project";

const read = (file: string) => fs.readFileSync(path.join(REPOSITORY, file), "utf8");
const PAGES = ["README.md", ...listFiles(path.join(REPOSITORY, "docs")).map((name) => `docs/${name}`)].filter((file) =>
  file.endsWith(".md"),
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

test("the README links to every page, and the grid to each host's own", () => {
  const isLinked = (page: string) =>
    read("README.md").includes(`](${page}`) ||
    (page.startsWith("docs/hosts/") && read("docs/hosts.md").includes(`](${path.posix.relative("docs", page)}`));
  expect(PAGES.slice(1).filter((page) => !isLinked(page))).toEqual([]);
});

// A sample is a block whose first comment names its file. Each page's samples make one plugin.
const samplesOf = (page: string) =>
  Object.fromEntries(
    [...read(page).matchAll(/^```(?:ts|md)\n((?:\/\/|---\n#) (\S+\.(?:ts|md))\n[\s\S]*?)^```/gm)].map(
      ([, text, file]) => [file, text],
    ),
  );

/** What the samples take for granted. */
const SURROUNDINGS = {
  "scripts/lint.py": "",
  "openapi.json": read("examples/team-kit/openapi.json"),
  "node_modules/@acme/guards/package.json": '{ "name": "@acme/guards", "version": "1.0.0", "type": "module" }',
  "node_modules/@acme/guards/hooks/acme-guard.ts": part("Hook", 'event: "PreToolUse", tools: ["shell"], run() {}'),
};

test("every recipe becomes a part", async () => {
  const { plugins } = await buildProject({ ...SURROUNDINGS, ...samplesOf("docs/recipes.md") });
  const support = plugins[0].boxes.flatMap((box) => box.support);
  expect([...new Set(support.map(({ kind, name }) => `${kind} ${name}`))].sort()).toEqual([
    ...["acme-guard", "audit", "format", "note-edit", "only-when-asked", "scan-secrets", "test-gate"].map(
      (name) => `hook ${name}`,
    ),
    "rule house",
    "rule migrations",
    "tool clear-cache",
    "tool list-flags",
  ]);
});

test.each([
  "README.md",
  ...["parts", "hooks", "shell", "tools", "settings", "remote", "many-parts", "rules", "state", "recipes"].map(
    (name) => `docs/${name}.md`,
  ),
  ...PAGES.filter((page) => page.startsWith("docs/hosts/") && Object.keys(samplesOf(page)).length),
])("the samples of %s build and type-check", async (page) => {
  const samples = samplesOf(page);
  expect(Object.keys(samples)).not.toEqual([]);
  const { dir } = await buildProject({ ...SURROUNDINGS, ...samples });
  const program = ts.createProgram(
    Object.keys(samples)
      .filter((file) => file.endsWith(".ts"))
      .map((file) => path.join(dir, file)),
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
