import fs from "node:fs";
import path from "node:path";
import { publint } from "publint";
import { beforeAll, expect, test } from "vitest";
import { facadeFields } from "../../scripts/sync-facade.mjs";
import { listFiles, REPOSITORY, tempFolder, writeFiles } from "../support/project";
import { installPnpm, pack, readJson, run } from "./outside";

const root = readJson(REPOSITORY, "package.json");
const inner = readJson(REPOSITORY, "packages/hostpack/package.json");

beforeAll(installPnpm);

test("the root package.json repeats the public package's (else run: node scripts/sync-facade.mjs)", () => {
  expect(root).toEqual({ ...root, ...facadeFields(inner) });
  // npm reads this file when it installs from git.
  expect(JSON.stringify([root.dependencies, root.devDependencies])).not.toMatch(/workspace:|catalog:/);
  expect(readJson(REPOSITORY, "packages/create-hostpack/package.json").version).toBe(inner.version);
});

test("the sync script carries a new version, dependency and entry to the root", async () => {
  const dir = tempFolder();
  const changes = { version: "9.0.0", dependencies: { other: "^1.0.0" } };
  const next = { ...inner, ...changes, exports: { "./new": "./dist/new.js" } };
  writeFiles(dir, { "package.json": JSON.stringify(root), "packages/hostpack/package.json": JSON.stringify(next) });
  await run(dir, ["node", path.join(REPOSITORY, "scripts/sync-facade.mjs")]);
  const exports = { "./new": "./packages/hostpack/dist/new.js" };
  expect(readJson(dir, "package.json")).toEqual({ ...root, ...changes, exports });
});

test.each(["hostpack", "create-hostpack"])("%s packs its papers and no source, and passes publint", async (name) => {
  const dir = tempFolder();
  await run(dir, ["tar", "-xzf", await pack(name)]);
  const packed = path.join(dir, "package");
  const docs = name === "hostpack" ? ["docs"] : [];
  expect(fs.readdirSync(packed).sort()).toEqual(["LICENSE", "README.md", "bin", "dist", ...docs, "package.json"]);
  expect(fs.readFileSync(path.join(packed, "LICENSE"))).toEqual(fs.readFileSync(path.join(REPOSITORY, "LICENSE")));
  for (const file of listFiles(path.join(REPOSITORY, "packages", name, "dist")))
    expect(fs.existsSync(path.join(packed, "dist", file)), file).toBe(true);
  expect((await publint({ pkgDir: packed, pack: false, strict: true, level: "warning" })).messages).toEqual([]);
});
