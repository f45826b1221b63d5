import fs from "node:fs";
import path from "node:path";
import { BUILT_IN_HOSTS } from "@hostpack/compiler";
import { compareText, LIMITS } from "@hostpack/core";
import { fileEntry } from "../record/hash";
import type { ReleaseRecord } from "../record/record";

export interface Difference {
  path: string;
  kind: "changed" | "missing" | "added" | "line-endings" | "exec-bit";
}

/** Lists a folder without following links. A folder that the record does not know is one entry, and is not entered. */
function walk(root: string, prefix: string, folders: ReadonlySet<string>): [string, fs.Stats][] {
  return fs.readdirSync(path.join(root, prefix)).flatMap((name): [string, fs.Stats][] => {
    const file = prefix + name;
    const stats = fs.lstatSync(path.join(root, file));
    if (!stats.isDirectory()) return [[file, stats]];
    if (folders.has(file.normalize())) return walk(root, `${file}/`, folders);
    return fs.readdirSync(path.join(root, file)).length ? [[`${file}/`, stats]] : [];
  });
}

function compareFile(file: string, stats: fs.Stats, recorded: string): Difference["kind"] | undefined {
  if (!stats.isFile() || stats.size > 2 * LIMITS.fileBytes) return "changed";
  const executable = recorded.startsWith("755");
  const data = fs.readFileSync(file);
  if (fileEntry({ data, executable }) !== recorded) {
    const withLf = Buffer.from(data.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
    return fileEntry({ data: withLf, executable }) === recorded ? "line-endings" : "changed";
  }
  // Windows has no exec bit to lose.
  return process.platform !== "win32" && executable !== !!(stats.mode & 0o100) ? "exec-bit" : undefined;
}

/** How a folder differs from one box of a record. */
export function findDifferences(
  dir: string,
  box: string,
  { files, hostFiles: patterns = [] }: ReleaseRecord["boxes"][string],
): Difference[] {
  const recorded = new Map(Object.entries(files));
  const folders = new Set(
    [...recorded.keys()].flatMap((file) => [...file.matchAll(/\//g)].map(({ index }) => file.slice(0, index))),
  );
  const hostFiles = [
    ...BUILT_IN_HOSTS.installing([box]).flatMap(({ ownFiles }) => ownFiles ?? []),
    ...patterns.map((source) => new RegExp(source)),
  ];
  const found = fs.statSync(dir, { throwIfNoEntry: false })?.isDirectory() ? walk(dir, "", folders) : [];
  const differences = found.flatMap(([name, stats]): Difference[] => {
    const file = name.normalize();
    const entry = recorded.get(file);
    recorded.delete(file);
    if (!entry) return hostFiles.some((own) => own.test(file)) ? [] : [{ path: file, kind: "added" }];
    const kind = compareFile(path.join(dir, name), stats, entry);
    return kind ? [{ path: file, kind }] : [];
  });
  for (const file of recorded.keys()) differences.push({ path: file, kind: "missing" });
  return differences.sort((a, b) => compareText(a.path, b.path));
}
