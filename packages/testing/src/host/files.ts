import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isInside } from "./environment";
import { HostRunError } from "./errors";

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>): void {
  for (const [name, content] of Object.entries(files)) {
    const path = resolve(folder, name);
    if (!isInside(folder, path))
      throw new HostRunError(`files["${name}"] is outside the project. Use a path inside it.`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
}

export function readFiles(folder: string, prefix = ""): Record<string, string> {
  if (!existsSync(folder)) return {};
  const entries = readdirSync(folder, { withFileTypes: true }).flatMap((entry): [string, string][] => {
    const path = join(folder, entry.name);
    if (entry.isFile()) return [[prefix + entry.name, readFileSync(path, "utf8")]];
    return entry.isDirectory() && entry.name !== ".git"
      ? Object.entries(readFiles(path, `${prefix}${entry.name}/`))
      : [];
  });
  return Object.fromEntries(entries);
}

export function readJson<T>(path: string): T | undefined {
  try {
    return JSON.parse(readFileSync(path, "utf8")) as T;
  } catch {
    return undefined;
  }
}

/** Sets keys in a JSON file, and returns the way to put the file back. */
export function overlayJson(path: string, keys: Record<string, unknown>): () => void {
  if (Object.keys(keys).length === 0) return () => {};
  const before = existsSync(path) ? readFileSync(path) : undefined;
  writeFileSync(path, JSON.stringify({ ...readJson<object>(path), ...keys }));
  return () => (before ? writeFileSync(path, before) : rmSync(path, { force: true }));
}

/** Returns a function that gives the text added under these folders since this call. */
export function watchLogs(folders: string[]): () => string {
  const read = (): [string, string][] => folders.flatMap((folder) => Object.entries(readFiles(folder, folder)));
  const before = new Map(read());
  return () =>
    read()
      .map(([name, text]) => text.slice(before.get(name)?.length ?? 0))
      .join("\n");
}
