import { readdirSync, readFileSync, readlinkSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, isAbsolute, join, relative, resolve, sep } from "node:path";
import { type BoxFile, compareText, DiagnosticError, error, LIMITS } from "@hostpack/core";
import type { FoundLink, PluginFiles } from "@hostpack/host-kit/read";

const UNREAD_FOLDERS = new Set([".git", "node_modules", ".venv", "__pycache__"]);

/**
 * Reads a plugin's files into memory, running none of them. A symlink is recorded, and followed only when it stays
 * inside `boundary`: the plugin's marketplace, or else the folder itself. Throws a `DiagnosticError` past a limit.
 * `wanted` picks among the folder's own entries.
 */
export function readFolder(dir: string, boundary: string = dir, wanted?: (name: string) => boolean): PluginFiles {
  const root = realFolder(dir);
  const fence = realFolder(boundary);
  const files: BoxFile[] = [];
  const links: FoundLink[] = [];
  const unread: string[] = [];
  let bytes = 0;
  let folders = 0;

  function walk(folder: string, prefix: string, ancestors: readonly string[]): void {
    if (++folders > LIMITS.pluginFiles) throw tooLarge("The plugin has over 10,000 folders.");
    const entries = attempt(prefix, () => readdirSync(folder, { withFileTypes: true }));
    for (const entry of entries.sort((a, b) => compareText(a.name, b.name))) {
      if (!prefix && wanted && !wanted(entry.name)) continue;
      const path = prefix + entry.name;
      const written = join(folder, entry.name);
      if (UNREAD_FOLDERS.has(entry.name)) {
        unread.push(path);
        continue;
      }
      const real = entry.isSymbolicLink() ? follow(written, path, ancestors) : written;
      if (real === undefined) continue;
      const stats = attempt(path, () => statSync(real));
      if (stats.isDirectory()) walk(real, `${path}/`, [...ancestors, real]);
      else if (stats.isFile()) add(real, path, stats);
    }
  }

  function follow(link: string, path: string, ancestors: readonly string[]): string | undefined {
    const record = (leads: FoundLink["leads"]): number => links.push({ path, target: readlinkSync(link), leads });
    let real: string;
    try {
      real = realpathSync(link);
    } catch (cause) {
      record((cause as NodeJS.ErrnoException).code === "ELOOP" ? "loop" : "nowhere");
      return undefined;
    }
    const isLoop = ancestors.some((ancestor) => isWithin(real, ancestor));
    const leads = !isWithin(fence, real)
      ? "outside"
      : isLoop
        ? "loop"
        : isWithin(root, real)
          ? "inside"
          : "marketplace";
    record(leads);
    return leads === "inside" || leads === "marketplace" ? real : undefined;
  }

  function add(real: string, path: string, { size, mode }: Stats): void {
    bytes += size;
    if (size > LIMITS.fileBytes) throw tooLarge("The file is over 16 MB.", path);
    if (bytes > LIMITS.pluginBytes) throw tooLarge("The plugin is over 100 MB.");
    if (files.length === LIMITS.pluginFiles) throw tooLarge("The plugin has over 10,000 files.");
    const data = attempt(path, () => readFileSync(real));
    // Windows keeps no exec bit, so there a shebang stands in for it.
    const executable = process.platform === "win32" ? data.subarray(0, 2).toString() === "#!" : (mode & 0o111) !== 0;
    files.push({ path, data, executable });
  }

  walk(root, "", [root]);
  if (files.filter(({ path }) => path.endsWith("/SKILL.md")).length > LIMITS.skills) {
    throw tooLarge("The plugin has over 1,000 skills.");
  }
  return { name: basename(resolve(dir)), files, links, unread };
}

/** Whether `path` is `folder` or lies below it. */
export function isWithin(folder: string, path: string): boolean {
  const steps = relative(folder, path);
  return steps !== ".." && !steps.startsWith(`..${sep}`) && !isAbsolute(steps);
}

/** The folder's real path; throws a `DiagnosticError` when there is no such folder. */
export function realFolder(dir: string): string {
  try {
    if (statSync(dir).isDirectory()) return realpathSync(dir);
  } catch {
    // Reported below.
  }
  throw new DiagnosticError(
    error("not-a-plugin", `${dir} is not a folder that can be read.`, "Give the path of a plugin's folder."),
  );
}

function attempt<Result>(path: string, read: () => Result): Result {
  try {
    return read();
  } catch (cause) {
    const message = `It cannot be read (${(cause as NodeJS.ErrnoException).code}).`;
    throw new DiagnosticError(
      error("file-unreadable", message, "Check its permissions and its name.", { file: path || "." }),
    );
  }
}

function tooLarge(message: string, file?: string): DiagnosticError {
  const fix = "Give the plugin's own folder, and keep data that it does not need out of it.";
  return new DiagnosticError(error("limit-exceeded", message, fix, { file }));
}
