import fs from "node:fs";
import path from "node:path";
import { DiagnosticError, error, isObject } from "@hostpack/core";
import { readJson, writeJson } from "@hostpack/text";
import { exists, inFolder, type NewFile, writeNewFiles, writing } from "./files";
import { ownTarball } from "./own-package";
import { type Manifest, MEMBER_MANIFEST, mergeManifest, rootManifest } from "./package-json";
import { defaultPackageManager, EXEC, type PackageManager } from "./package-manager";
import { renderFolder } from "./render";

export interface ShellOptions {
  dir: string;
  /** The plugin's or marketplace's name, for a package.json that has none. */
  name: string;
  /** The plugins' folders, relative to `dir` with forward slashes. Giving them makes the project a workspace. */
  members?: readonly string[];
  /** The one that the scripts and workflows use. A lone plugin installs with either. */
  packageManager?: PackageManager;
  /** Scripts in place of the usual ones of those names. */
  scripts?: Record<string, string>;
}

export interface ShellResult {
  packageManager: PackageManager;
  /** New files, relative to `dir`. */
  written: string[];
  /** Files that were there and gained entries. */
  merged: string[];
  /** Files that were there and are unchanged. */
  kept: string[];
}

/** The files that one plugin of a workspace needs. `root` is the way from its folder to the workspace's. */
export async function memberFiles(name: string, root: string, facts: Manifest = {}): Promise<NewFile[]> {
  const values = { name, root };
  const manifest = { name, version: "0.1.0", type: "module", ...facts, ...MEMBER_MANIFEST };
  return [{ path: "package.json", data: writeJson(manifest) }, ...(await renderFolder("_member", values))];
}

/** The files around a project's parts. `facts` go into each package.json. */
export async function shellFiles(
  { name, members, packageManager, scripts }: Omit<ShellOptions, "dir"> & { packageManager: PackageManager },
  facts: Manifest = {},
): Promise<NewFile[]> {
  const memberGlobs = members && [...new Set(members.map((folder) => folder.replace(/\/[^/]+$/, "/*")))];
  const pnpm = packageManager === "pnpm";
  const workspace = Boolean(members);
  const values = {
    name,
    packageManager,
    exec: EXEC[packageManager],
    pnpm,
    workspace,
    turbo: workspace && pnpm,
    memberGlobs: memberGlobs ?? [],
  };
  const tarball = ownTarball();
  const root = rootManifest(tarball.path, packageManager, memberGlobs);
  const manifest = {
    // A package manager refuses a root that has the name of one of its members.
    ...(members ? { name: `${name}-workspace` } : { name, version: "0.1.0" }),
    type: "module",
    ...facts,
    ...root,
    scripts: { ...Object(root.scripts), ...scripts },
  };
  const files = [
    { path: "package.json", data: writeJson(manifest) },
    tarball,
    ...(await renderFolder("_shell", values)),
  ];
  for (const folder of members ?? []) {
    const wayUp = folder.replace(/[^/]+/g, "..");
    files.push(...inFolder(folder, await memberFiles(path.posix.basename(folder), wayUp, facts)));
  }
  return files;
}

/** The text of a file that is there already, with what it lacks added; nothing if it is to stay as it is. */
function mergedText(dir: string, file: NewFile): string | undefined {
  const name = path.posix.basename(file.path);
  if (name !== "package.json" && name !== ".gitignore") return undefined;
  const data = fs.readFileSync(path.join(dir, file.path));
  if (name === ".gitignore") {
    const lines = String(data).split(/\r?\n/);
    const missing = String(file.data)
      .split("\n")
      .filter((line) => line && !lines.includes(line));
    return missing.length ? `${data}${lines.at(-1) ? "\n" : ""}${missing.join("\n")}\n` : undefined;
  }
  const existing = readJson(data, file.path);
  if (!isObject(existing))
    throw new DiagnosticError(error("package-invalid", "It holds no object.", "Write {} there.", { file: file.path }));
  // A new `type` would change how the scripts that are already there run.
  const { type, ...wanted } = JSON.parse(String(file.data));
  const merged = writeJson(mergeManifest(existing, wanted));
  return merged === writeJson(existing) ? undefined : merged;
}

/**
 * Writes a project's shell around the parts in `dir`: scripts and tools in package.json, TypeScript, Vitest, git and
 * changesets settings, the workflows, and hostpack's own tarball. A plugin with no `test/` gets a test that builds it.
 * Nothing is overwritten: package.json and .gitignore gain what they lack. Leave `hostpack` out of a package.json
 * that you write first, so that it gets the tarball.
 */
export async function writeProjectShell({ dir, name, members, ...options }: ShellOptions): Promise<ShellResult> {
  const packageManager = options.packageManager ?? defaultPackageManager(Boolean(members));
  const files = await shellFiles({ name, members, packageManager, scripts: options.scripts });
  const buildTest = await renderFolder("_build-test", { name });
  for (const folder of members ?? ["."]) {
    if (!exists(path.join(dir, folder, "test"))) files.push(...inFolder(folder, buildTest));
  }
  const present = files
    .filter((file) => exists(path.join(dir, file.path)))
    .map((file) => ({ path: file.path, text: writing(file.path, () => mergedText(dir, file)) }));
  const result: ShellResult = { packageManager, written: writeNewFiles(dir, files), merged: [], kept: [] };
  for (const { path: file, text } of present) {
    if (text !== undefined) writing(file, () => fs.writeFileSync(path.join(dir, file), text));
    result[text === undefined ? "kept" : "merged"].push(file);
  }
  return result;
}
