import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

export const EXECUTABLE_MODE = "100755";
export const SUBMODULE_MODE = "160000";

/** Nothing outside a repository, or without git. */
function listFromGit(cwd: string, args: string[], input?: string): string[] {
  // A folder that `check` reads may be a stranger's, and its git config can name a program to run.
  const { stdout } = spawnSync("git", ["-c", "core.fsmonitor=false", ...args], {
    cwd,
    input,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  return (stdout ?? "").split("\0").filter(Boolean);
}

/** The mode that git's index has for each tracked path under `folder`, by absolute path. */
export function readGitModes(folder: string): Map<string, string> {
  const entries = listFromGit(folder, ["ls-files", "--stage", "-z"]);
  return new Map(entries.map((entry) => [path.join(folder, entry.slice(entry.indexOf("\t") + 1)), entry.slice(0, 6)]));
}

function repositoryOf(folder: string, known: Map<string, string | undefined>): string | undefined {
  if (known.has(folder)) return known.get(folder);
  const parent = path.dirname(folder);
  const isRoot = fs.existsSync(path.join(folder, ".git"));
  known.set(folder, isRoot ? folder : parent === folder ? undefined : repositoryOf(parent, known));
  return known.get(folder);
}

/** Which of these real paths git ignores. Each is put to its own repository, since git answers for no other. */
export function ignoredFiles(files: readonly string[]): Set<string> {
  const known = new Map<string, string | undefined>();
  const roots = files.map((file) => repositoryOf(path.dirname(file), known));
  const ignored = [...new Set(roots)].flatMap((root) => {
    const own = files.filter((_file, index) => roots[index] === root);
    return root ? listFromGit(root, ["check-ignore", "-z", "--stdin"], own.join("\0")) : [];
  });
  return new Set(ignored);
}

/** When git ignores a plugin's `config` too, the plugin lies in some other project's ignored folder, and no file counts. */
export function ignoredInPlugin(ignored: ReadonlySet<string>, config: string): ReadonlySet<string> {
  return ignored.has(config) ? new Set() : ignored;
}

export function ignoredByGit(files: readonly string[], config: string): ReadonlySet<string> {
  return ignoredInPlugin(ignoredFiles(files.length ? [config, ...files] : []), config);
}
