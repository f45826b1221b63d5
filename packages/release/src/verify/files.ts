import fs from "node:fs";
import path from "node:path";
import { BUILT_IN_HOSTS } from "@hostpack/compiler";
import { type BoxFile, compareText, LIMITS } from "@hostpack/core";
import type { Repository } from "../git/repository";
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

type RecordedBox = ReleaseRecord["boxes"][string];
/** Nothing for what cannot be a box's file, such as a link. */
type Content = (Pick<BoxFile, "executable"> & { data: Buffer }) | undefined;

function compareFile(content: Content, recorded: string): Difference["kind"] | undefined {
  if (!content) return "changed";
  const executable = recorded.startsWith("755");
  if (fileEntry({ data: content.data, executable }) !== recorded) {
    const withLf = Buffer.from(content.data.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
    return fileEntry({ data: withLf, executable }) === recorded ? "line-endings" : "changed";
  }
  return executable === content.executable ? undefined : "exec-bit";
}

/** `read` is called only for the files that the record has, and is given the record's entry. */
function compareFiles(
  found: readonly { name: string; read(recorded: string): Content }[],
  files: RecordedBox["files"],
  ignored: readonly RegExp[] = [],
): Difference[] {
  const recorded = new Map(Object.entries(files));
  const differences = found.flatMap(({ name, read }): Difference[] => {
    const file = name.normalize();
    const entry = recorded.get(file);
    recorded.delete(file);
    if (!entry) return ignored.some((own) => own.test(file)) ? [] : [{ path: file, kind: "added" }];
    const kind = compareFile(read(entry), entry);
    return kind ? [{ path: file, kind }] : [];
  });
  for (const file of recorded.keys()) differences.push({ path: file, kind: "missing" });
  return differences.sort((a, b) => compareText(a.path, b.path));
}

/** How a folder differs from one box of a record. */
export function findDifferences(dir: string, box: string, recorded: RecordedBox): Difference[] {
  const { files, hostFiles: patterns = [], ownBranch } = recorded;
  const folders = new Set(
    Object.keys(files).flatMap((file) => [...file.matchAll(/\//g)].map(({ index }) => file.slice(0, index))),
  );
  const hostFiles = [
    ...BUILT_IN_HOSTS.installing([box]).flatMap(({ ownFiles }) => ownFiles ?? []),
    ...patterns.map((source) => new RegExp(source)),
    // A box that is installed from its own branch is a clone.
    ...(ownBranch ? [/^\.git\/$/] : []),
  ];
  const found = fs.statSync(dir, { throwIfNoEntry: false })?.isDirectory() ? walk(dir, "", folders) : [];
  const listed = found.map(([name, stats]) => ({
    name,
    read(entry: string): Content {
      if (!stats.isFile() || stats.size > 2 * LIMITS.fileBytes) return undefined;
      // Windows has no exec bit to lose.
      const executable = process.platform === "win32" ? entry.startsWith("755") : !!(stats.mode & 0o100);
      return { data: fs.readFileSync(path.join(dir, name)), executable };
    },
  }));
  return compareFiles(listed, files, hostFiles);
}

/** How a commit whose root should be a box differs from it. */
export async function findDifferencesInCommit(
  repository: Repository,
  commit: string,
  { files }: RecordedBox,
): Promise<Difference[]> {
  const tree = [...(await repository.tree(commit))];
  const wanted = tree.filter(([name, { mode }]) => Object.hasOwn(files, name.normalize()) && mode.startsWith("100"));
  const blobs = await repository.blobs(wanted.map(([, { id }]) => id));
  const listed = tree.map(([name, { id, mode }]) => {
    const data = mode.startsWith("100") ? blobs.get(id) : undefined;
    return { name, read: (): Content => data && { data, executable: mode === "100755" } };
  });
  return compareFiles(listed, files);
}
