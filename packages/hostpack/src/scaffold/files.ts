import fs from "node:fs";
import path from "node:path";
import { compareText, DiagnosticError, error } from "@hostpack/core";
import { globSync } from "tinyglobby";

export interface NewFile {
  /** Relative, with forward slashes. */
  path: string;
  data: string | Uint8Array;
}

/** Every file under `dir`, relative to it, in a fixed order. */
export function listFiles(dir: string): string[] {
  return globSync("**", { cwd: dir, dot: true }).sort(compareText);
}

export function inFolder(folder: string, files: readonly NewFile[]): NewFile[] {
  return files.map((file) => ({ ...file, path: path.posix.join(folder, file.path) }));
}

/** True for a dangling link too, through which a write would land elsewhere. */
export function exists(file: string): boolean {
  try {
    fs.lstatSync(file);
    return true;
  } catch {
    return false;
  }
}

/** Turns what the file system refuses into a diagnostic, and leaves any other error as it is. */
export function unwritable(target: string, thrown: unknown): unknown {
  const { syscall, message } = thrown as NodeJS.ErrnoException;
  if (!syscall) return thrown;
  const fix = "Choose a folder that you may write to, with no file in the way, on a disk with room.";
  return new DiagnosticError(error("scaffold-unwritable", `${target} cannot be written: ${message}.`, fix));
}

export function writing<T>(target: string, write: () => T): T {
  try {
    return write();
  } catch (thrown) {
    throw unwritable(target, thrown);
  }
}

/** Writes the files that are not there yet, and gives their paths. If one fails, none stays. */
export function writeNewFiles(dir: string, files: readonly NewFile[]): string[] {
  const missing = files.filter((file) => !exists(path.join(dir, file.path)));
  const made: string[] = [];
  try {
    for (const file of missing) {
      const target = path.join(dir, file.path);
      writing(target, () => {
        const newFolder = fs.mkdirSync(path.dirname(target), { recursive: true });
        if (newFolder) made.push(newFolder);
        const descriptor = fs.openSync(target, "wx");
        made.push(target);
        try {
          fs.writeFileSync(descriptor, file.data);
        } finally {
          fs.closeSync(descriptor);
        }
      });
    }
  } catch (thrown) {
    for (const each of made) fs.rmSync(each, { recursive: true, force: true });
    throw thrown;
  }
  return missing.map((file) => file.path);
}
