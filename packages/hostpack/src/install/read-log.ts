import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { compareText, HOME_DATA_FOLDER, type HostName, isObject, LOG_FILES, type LogEntry } from "@hostpack/core";
import type { HostInstaller } from "@hostpack/host-kit";
import { convertPathToPattern, globSync } from "tinyglobby";

/** Stands for any marketplace's name in a data folder's path. */
const ANY = "anymarketplace0";

export interface LogLine extends LogEntry {
  /** `"unknown"` for a program that gives a plugin no data folder. */
  host: HostName | "unknown";
}

function parseEntry(line: string): LogEntry[] {
  try {
    const entry: unknown = JSON.parse(line);
    const isWhole =
      isObject(entry) && ["time", "level", "source", "text"].every((key) => typeof entry[key] === "string");
    return isWhole ? [entry as unknown as LogEntry] : [];
  } catch {
    // A hook is writing it, or was killed while it did.
    return [];
  }
}

function readEntries(file: string): LogEntry[] {
  try {
    return fs.readFileSync(file, "utf8").split("\n").flatMap(parseEntry);
  } catch (thrown) {
    if ((thrown as NodeJS.ErrnoException).code === "ENOENT") return [];
    throw thrown;
  }
}

/** A plugin's log in one data folder, oldest entry first. */
export function readLog(folder: string, plugin: string): LogEntry[] {
  return LOG_FILES.flatMap((file) => readEntries(path.join(folder, file))).filter((entry) => entry.plugin === plugin);
}

/** Where a plugin keeps its data in a host that gives it no folder. */
export function homeDataFolder(plugin: string): string {
  return path.join(os.homedir(), HOME_DATA_FOLDER, plugin);
}

/** A plugin has a data folder for each marketplace that it came from. */
function dataFolders(installer: HostInstaller | undefined, name: string): string[] {
  if (!installer?.dataFolder) return [homeDataFolder(name)];
  const [before = "", after = ""] = installer.dataFolder({ name, marketplace: ANY }).split(ANY);
  const cwd = path.dirname(`${before}*`);
  const pattern = convertPathToPattern(path.relative(cwd, before + ANY + after)).replace(ANY, "*");
  return globSync(pattern, { cwd, absolute: true, onlyDirectories: true, expandDirectories: false });
}

/** The logs of these plugins, oldest entry first. Without an installer, a host is any that gives no data folder. */
export function readLogs(
  hosts: readonly { name: LogLine["host"]; installer?: HostInstaller }[],
  plugins: readonly string[],
): LogLine[] {
  // Hosts that give no data folder share one, which counts as the first one's.
  const seen = new Set<string>();
  const lines = hosts.flatMap(({ name: host, installer }) =>
    plugins.flatMap((plugin) => {
      const folders = dataFolders(installer, plugin).filter((folder) => !seen.has(folder) && seen.add(folder));
      return folders.flatMap((folder) => readLog(folder, plugin)).map((entry) => ({ ...entry, host }));
    }),
  );
  return lines.sort((a, b) => compareText(a.time, b.time));
}
