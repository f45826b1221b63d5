import fs from "node:fs";
import path from "node:path";
import { isInside, LITTER, OUTPUT_RECORD, SOURCE_FOLDERS } from "@hostpack/compiler";

/** What Vim, Emacs, JetBrains' editors and others write on the way to a save. */
const EDITOR_FILE = /~$|^\.?#|\.sw[a-px]$|^4913$|___jb_\w+___$|\.tmp(\.[\w.]+)?$|\.crswap$/;
const STAGING_FOLDER = /^\..+\.hostpack-(old|new)-\d+$/;

const STEERING_FILES = [
  "package.json",
  "tsconfig.json",
  "tsconfig.base.json",
  "pnpm-lock.yaml",
  "package-lock.json",
  "yarn.lock",
  "bun.lock",
];

export function isInSourceFolder(dir: string, file: string): boolean {
  return path
    .relative(dir, file)
    .split(path.sep)
    .some((step) => SOURCE_FOLDERS.includes(step));
}

/** True for what no build reads: this output and any other, tools' own folders, and editors' files. */
export function isIrrelevant(dir: string, out: string, file: string): boolean {
  const name = path.basename(file);
  if (isInside(out, file) || LITTER.test(name) || EDITOR_FILE.test(name) || STAGING_FOLDER.test(name)) return true;
  // Hidden files and logs ship from a part's folder. Elsewhere they are tools' state.
  if (/^\.|\.log$/.test(name) && file !== dir && !isInSourceFolder(dir, file)) return true;
  return fs.existsSync(path.join(file, OUTPUT_RECORD));
}

/** The files that decide how imports resolve, in each folder from `folder` up to `root`. */
export function steeringFiles(folder: string, root: string): string[] {
  const here = STEERING_FILES.map((name) => path.join(folder, name));
  const parent = path.dirname(folder);
  return parent !== folder && isInside(root, parent) ? [...here, ...steeringFiles(parent, root)] : here;
}
