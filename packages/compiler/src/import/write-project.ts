import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { type BoxFile, type Diagnostic, DiagnosticError, error, note, someOf } from "@hostpack/core";
import { isInside } from "../source/paths";
import { entriesInTheWay, writeNewFolder } from "../write/new-folder";

/** The real path of something that may not exist yet. */
function realPath(target: string): string {
  const parent = path.dirname(target);
  if (fs.existsSync(target) || parent === target) return fs.realpathSync(target);
  return path.join(realPath(parent), path.basename(target));
}

/** Throws a `DiagnosticError` unless the project can go to `dir` without touching anything that is there. */
export function checkTarget(original: string, dir: string): void {
  if (isInside(original, realPath(dir))) {
    const message = `${dir} is inside the original, which an import never changes.`;
    throw new DiagnosticError(error("import-refused", message, "Choose a folder beside it."));
  }
  if (!fs.existsSync(dir) || (fs.statSync(dir).isDirectory() && !entriesInTheWay(dir).length)) return;
  throw new DiagnosticError(error("import-refused", `${dir} is not an empty folder.`, "Choose a new folder."));
}

/** Writes the files and lets `addMore` add to them, as `writeNewFolder` does. */
export async function writeProject(
  dir: string,
  files: readonly BoxFile[],
  addMore: (staging: string) => unknown,
): Promise<() => void> {
  try {
    return await writeNewFolder(dir, (staging) => {
      for (const { path: file, data, executable } of files) {
        const target = path.join(staging, file);
        fs.mkdirSync(path.dirname(target), { recursive: true });
        fs.writeFileSync(target, data, { flag: "wx", mode: executable ? 0o755 : 0o644 });
      }
      return addMore(staging);
    });
  } catch (thrown) {
    const { syscall, message } = thrown as NodeJS.ErrnoException;
    if (!syscall) throw thrown;
    const fix = "Check the path, its permissions and the free space.";
    throw new DiagnosticError(error("write-failed", `${dir} could not be written: ${message}.`, fix));
  }
}

/**
 * The build takes an exec bit from a shebang or from git's index, so the files that have no shebang are added there.
 * Without git the build's own warning names them.
 */
export function recordExecBits(dir: string, files: readonly BoxFile[]): Diagnostic[] {
  const paths = files
    .filter(({ data, executable }) => executable && !(data[0] === 0x23 && data[1] === 0x21))
    .map((file) => file.path);
  if (!paths.length) return [];
  const git = (args: string[], input?: string): boolean => spawnSync("git", args, { cwd: dir, input }).status === 0;
  const isTracked = git(["rev-parse", "--is-inside-work-tree"]) && !git(["check-ignore", "--quiet", "."]);
  const hasIndex = isTracked || git(["init", "--quiet"]);
  if (!hasIndex || !git(["update-index", "--add", "--chmod=+x", "-z", "--stdin"], paths.join("\0"))) return [];
  const message = `These are executable and have no shebang, so they were added to ${isTracked ? "git's" : "a new git repository's"} index, which keeps that bit: ${someOf(paths)}.`;
  return [note("import-adapted", message, "Commit them with the rest.")];
}
