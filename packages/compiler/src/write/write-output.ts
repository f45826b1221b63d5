import fs from "node:fs";
import path from "node:path";
import { type BoxFile, DiagnosticError, error, someOf } from "@hostpack/core";
import { writeJson } from "@hostpack/text";
import { withProgress } from "../progress";
import { replaceInPlace } from "./replace-in-place";

/** Lists the files that a build made, which are the only ones that a later build may remove. */
export const OUTPUT_RECORD = ".hostpack-output.json";
/** What a system or a host leaves in a folder that it has looked at or run from. */
const LITTER = /(^|\/)(\.DS_Store|Thumbs\.db|desktop\.ini|__pycache__\/.*)$/;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Not a glob, which leaves out links: one that a user put here would then be deleted. */
export function listFiles(folder: string, prefix = ""): string[] {
  return fs
    .readdirSync(path.join(folder, prefix), { withFileTypes: true })
    .flatMap((entry) =>
      entry.isDirectory() ? listFiles(folder, `${prefix}${entry.name}/`) : [`${prefix}${entry.name}`.normalize()],
    );
}

function recordedFiles(out: string): string[] {
  try {
    return [OUTPUT_RECORD, ...JSON.parse(fs.readFileSync(path.join(out, OUTPUT_RECORD), "utf8")).files];
  } catch {
    return [];
  }
}

/** The plugins that have this box in a build's output, for a box that no catalogue lists. */
export function pluginsInOutput(out: string, box: string, manifestPath: string): string[] {
  const folder = path.join(out, box);
  const names = fs.existsSync(folder) ? fs.readdirSync(folder).sort() : [];
  return names.filter((name) => fs.existsSync(path.join(folder, name, manifestPath)));
}

/** The files that an earlier build left in `out`. Throws if anything else is there. */
function ownFiles(out: string): Set<string> {
  const stats = fs.statSync(out, { throwIfNoEntry: false });
  if (!stats) return new Set();
  const recorded = new Set(recordedFiles(out));
  // Without a record this may be somebody's home folder, which is not worth walking to the end.
  const present = !stats.isDirectory() ? [path.basename(out)] : recorded.size ? listFiles(out) : fs.readdirSync(out);
  const foreign = present.filter((file) => !recorded.has(file) && !LITTER.test(file));
  if (!foreign.length) return new Set(present);
  const named = someOf(foreign);
  const fix = "Move them away, or give --out a new or empty folder. Nothing was changed.";
  throw new DiagnosticError(error("out-refused", `${out} holds files that hostpack did not write: ${named}.`, fix));
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (thrown) {
    return (thrown as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** False when a folder is in use: Windows neither moves nor removes one in which a program, such as a server, runs. */
function unlessInUse(change: () => void): boolean {
  try {
    change();
    return true;
  } catch (thrown) {
    const { code } = thrown as NodeJS.ErrnoException;
    if (code === "EBUSY" || (code === "EPERM" && process.platform === "win32")) return false;
    throw thrown;
  }
}

function siblingPrefix(out: string): string {
  return `.${path.basename(out)}.hostpack-`;
}

/** Clears up after a killed build, and puts the last good output back if the kill came between the two renames. */
export function recoverOutput(out: string): void {
  const parent = path.dirname(out);
  const leftovers = fs.statSync(parent, { throwIfNoEntry: false })?.isDirectory() ? fs.readdirSync(parent) : [];
  for (const name of leftovers.filter((each) => each.startsWith(siblingPrefix(out)))) {
    const [, role, pid] = /^(old|new)-(\d+)$/.exec(name.slice(siblingPrefix(out).length)) ?? [];
    if (!role || (Number(pid) !== process.pid && isAlive(Number(pid)))) continue;
    const leftover = path.join(parent, name);
    if (role === "old" && !fs.existsSync(out) && recordedFiles(leftover).length) fs.renameSync(leftover, out);
    else
      unlessInUse(() => {
        // First, so that what cannot be removed is never taken for a whole output.
        fs.rmSync(path.join(leftover, OUTPUT_RECORD), { force: true });
        fs.rmSync(leftover, { recursive: true, force: true });
      });
  }
}

function isOnDisk(out: string, { path: file, data, executable }: BoxFile): boolean {
  const stats = fs.lstatSync(path.join(out, file));
  const modeFits = process.platform === "win32" || Boolean(stats.mode & 0o100) === executable;
  return stats.isFile() && stats.size === data.length && modeFits && fs.readFileSync(path.join(out, file)).equals(data);
}

function writeTree(folder: string, files: readonly BoxFile[]): void {
  const made = new Set<string>();
  for (const { path: file, data, executable } of withProgress("Writing files", files)) {
    const target = path.join(folder, file);
    const parent = path.dirname(target);
    if (!made.has(parent)) fs.mkdirSync(parent, { recursive: true });
    made.add(parent);
    fs.writeFileSync(target, data, { mode: executable ? 0o755 : 0o644 });
  }
}

/** With a listener, Node handles a signal only after this synchronous code, so it cannot interrupt the swap. */
function uninterrupted(work: () => void): void {
  const wait = (): void => {};
  for (const signal of SIGNALS) process.on(signal, wait);
  try {
    work();
  } finally {
    for (const signal of SIGNALS) process.off(signal, wait);
  }
}

function recordOf(files: Iterable<string>): Buffer {
  return Buffer.from(writeJson({ format: 1, files: [...files] }));
}

/**
 * Makes `out` hold exactly `files`: all of them, or on any failure what it held before. A folder that is in use is
 * changed file by file, and the next build completes it after a failure. False when nothing changed.
 */
export function writeOutput(out: string, planned: readonly BoxFile[]): boolean {
  const record = recordOf(planned.map((file) => file.path));
  const files = [...planned, { path: OUTPUT_RECORD, data: record, executable: false }];
  const before = ownFiles(out);
  if (files.every((file) => before.has(file.path) && isOnDisk(out, file))) return false;

  const [staged, old] = ["new", "old"].map((role) =>
    path.join(path.dirname(out), `${siblingPrefix(out)}${role}-${process.pid}`),
  ) as [string, string];
  try {
    writeTree(staged, files);
    uninterrupted(() => {
      if (!fs.existsSync(out) || unlessInUse(() => fs.renameSync(out, old))) return fs.renameSync(staged, out);
      const paths = files.map((file) => file.path);
      // Until the new record arrives, as the last file, the folder may hold files of both builds.
      fs.writeFileSync(path.join(out, OUTPUT_RECORD), recordOf(new Set([...before, ...paths])));
      replaceInPlace(out, staged, paths, before);
    });
    return true;
  } finally {
    recoverOutput(out);
  }
}
