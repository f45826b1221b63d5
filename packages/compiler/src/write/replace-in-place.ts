import fs from "node:fs";
import path from "node:path";

function removeWithEmptyParents(out: string, file: string): void {
  fs.rmSync(path.join(out, file), { force: true });
  try {
    for (let folder = path.dirname(file); folder !== "."; folder = path.dirname(folder))
      fs.rmdirSync(path.join(out, folder));
  } catch {
    // The folder holds other files, or a program is running in it.
  }
}

/** Moves `files` from `staged` into `out` one by one, in their order, and removes the others of `before`. */
export function replaceInPlace(out: string, staged: string, files: readonly string[], before: Iterable<string>): void {
  const kept = new Set(files);
  for (const file of before) if (!kept.has(file)) removeWithEmptyParents(out, file);
  for (const file of files) {
    fs.mkdirSync(path.dirname(path.join(out, file)), { recursive: true });
    fs.renameSync(path.join(staged, file), path.join(out, file));
  }
}
