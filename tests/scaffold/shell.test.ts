import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { writeProjectShell } from "../../packages/hostpack/src/scaffold/project-files";
import { listFiles, REPOSITORY, tempFolder, writeFiles } from "../support/project";

const read = (dir: string, file: string) => fs.readFileSync(path.join(dir, file), "utf8");
const json = (dir: string, file: string) => JSON.parse(read(dir, file));

test("the shell adds to what is there and overwrites nothing", async () => {
  const dir = tempFolder();
  const own = { version: "2.0.0", scripts: { test: "mine" }, dependencies: { zod: "3.24.4" } };
  writeFiles(dir, { "package.json": JSON.stringify(own), "tsconfig.json": "// mine", ".gitignore": "mine\n.env" });
  const result = await writeProjectShell({ dir, name: "kit", packageManager: "npm" });

  expect(result).toMatchObject({ merged: ["package.json", ".gitignore"], kept: ["tsconfig.json"] });
  expect(read(dir, "tsconfig.json")).toBe("// mine");
  expect(read(dir, ".gitignore")).toMatch(/^mine\n\.env\nnode_modules\/\n/);
  const manifest = json(dir, "package.json");
  expect(manifest).toMatchObject({ ...own, name: "kit", scripts: { test: "mine", build: "hostpack build" } });
  expect(manifest.type).toBeUndefined();
  expect(manifest.devDependencies.zod).toBeUndefined();
  expect(result.written).toContain(manifest.devDependencies.hostpack.replace(/^file:/, ""));
  expect(result.written).toContain("test/build.test.ts");

  expect(await writeProjectShell({ dir, name: "kit", packageManager: "npm" })).toMatchObject({
    written: [],
    merged: [],
  });
});

test("a broken package.json stops it before anything is written", async () => {
  const dir = tempFolder();
  writeFiles(dir, { "package.json": "{,}" });
  await expect(writeProjectShell({ dir, name: "kit" })).rejects.toThrow("package.json: The file is not valid JSON.");
  expect(listFiles(dir)).toEqual(["package.json"]);
});

test("a write that fails takes the earlier ones back", async () => {
  const dir = tempFolder();
  writeFiles(dir, { ".github": "a file where a folder must go" });
  await expect(writeProjectShell({ dir, name: "kit" })).rejects.toThrow("cannot be written");
  expect(fs.readdirSync(dir)).toEqual([".github"]);
});

test("each plugin of a workspace gets its own scripts", async () => {
  const dir = tempFolder();
  writeFiles(dir, { "plugins/kit/package.json": '{ "version": "3.0.0" }' });
  await writeProjectShell({ dir, name: "kit", members: ["plugins/kit", "plugins/two", "solo"], packageManager: "npm" });
  expect(json(dir, "package.json")).toMatchObject({ name: "kit-workspace", workspaces: ["plugins/*", "solo"] });
  expect(json(dir, "plugins/kit/package.json")).toMatchObject({ version: "3.0.0", scripts: { typecheck: "tsc" } });
  expect(json(dir, "plugins/two/tsconfig.json").extends).toBe("../../tsconfig.json");
  expect(json(dir, "solo/tsconfig.json").extends).toBe("../tsconfig.json");
});

test("the vendored tarball holds the whole built package, and is the same each time", async () => {
  const [dir, other] = [tempFolder(), tempFolder()];
  const { written } = await writeProjectShell({ dir, name: "kit" });
  await writeProjectShell({ dir: other, name: "other" });
  const tarball = written.find((file) => file.endsWith(".tgz")) as string;
  expect(fs.readFileSync(path.join(dir, tarball)).equals(fs.readFileSync(path.join(other, tarball)))).toBe(true);
  execFileSync("tar", ["-xzf", tarball], { cwd: dir });
  expect(listFiles(path.join(dir, "package/dist"))).toEqual(listFiles(path.join(REPOSITORY, "packages/hostpack/dist")));
  expect(read(dir, "package/package.json")).not.toContain("workspace:");
});

test("AGENTS.md names only scripts that the project has, and pages that the vendored hostpack holds", async () => {
  const dir = tempFolder();
  const { written } = await writeProjectShell({ dir, name: "kit", packageManager: "npm" });
  execFileSync("tar", ["-xzf", written.find((file) => file.endsWith(".tgz")) as string], { cwd: dir });
  const named = (pattern: RegExp) => [...read(dir, "AGENTS.md").matchAll(pattern)].map(([, name]) => name);
  const docs = path.join(dir, "package", named(/`node_modules\/hostpack\/(.+?)`/g)[0]);
  expect(named(/`(\w+\.md)`/g).filter((page) => fs.existsSync(path.join(docs, page)))).toHaveLength(3);
  expect(named(/`npm (?:run )?(\w+)`/g).filter((name) => json(dir, "package.json").scripts[name])).toHaveLength(3);

  const links = listFiles(docs).flatMap((page) =>
    [
      ...read(docs, page)
        .replace(/^```[\s\S]*?^```/gm, "")
        .matchAll(/\]\((?!https?:|#)([^)#]+)/g),
    ].map(([, file]) => path.join(docs, page, "..", file)),
  );
  expect(links.length).toBeGreaterThan(30);
  expect(links.filter((file) => !fs.existsSync(file))).toEqual([]);
});
