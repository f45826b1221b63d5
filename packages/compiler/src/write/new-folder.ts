import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { isAlive, listFiles } from "./write-output";

/** Lies in a new project until its command has ended, so that a rerun can tell what a killed run left. */
const UNFINISHED = /^\.hostpack-unfinished-(\d+)$/;
const HARMLESS = [".git", ".DS_Store", "Thumbs.db"];
const INSTALLED = /^(node_modules|package-lock\.json|pnpm-lock\.yaml.*)$/;

type Digests = Record<string, string>;

function digestOf(file: string): string {
  return createHash("sha256").update(fs.readFileSync(file)).digest("hex");
}

/** The files that a killed run wrote; nothing for any other entry. A run killed while staging has written none. */
function leftBy(dir: string, name: string): Digests | undefined {
  const pid = UNFINISHED.exec(name)?.[1];
  if (!pid || (Number(pid) !== process.pid && isAlive(Number(pid)))) return undefined;
  const record = path.join(dir, name, "written.json");
  return fs.existsSync(record) ? JSON.parse(fs.readFileSync(record, "utf8")) : {};
}

function isUntouched(dir: string, file: string, written: Digests): boolean {
  const name = path.posix.basename(file);
  if (HARMLESS.includes(name) || (INSTALLED.test(name) && "package.json" in written)) return true;
  const absolute = path.join(dir, file);
  if (!fs.lstatSync(absolute).isDirectory()) return file in written && written[file] === digestOf(absolute);
  return fs.readdirSync(absolute).every((inner) => isUntouched(dir, `${file}/${inner.normalize()}`, written));
}

function entriesOf(dir: string): string[] {
  return fs.readdirSync(dir).filter((name) => !HARMLESS.includes(name));
}

/** What keeps a project from being started in the folder `dir`: all but what a killed run left and nobody has changed. */
export function entriesInTheWay(dir: string): string[] {
  const entries = entriesOf(dir);
  const written = entries.map((name) => leftBy(dir, name)).find(Boolean);
  return written ? entries.filter((name) => !leftBy(dir, name) && !isUntouched(dir, name, written)) : entries;
}

function remove(target: string): void {
  fs.rmSync(target, { recursive: true, force: true });
}

function empty(dir: string): void {
  // The record goes last, in case this run is killed too.
  const entries = entriesOf(dir).sort((a, b) => Number(UNFINISHED.test(a)) - Number(UNFINISHED.test(b)));
  for (const name of entries) remove(path.join(dir, name));
}

/**
 * Has `fill` write a project into a staging folder, and moves it to `dir`, in whose way nothing may be. If that fails,
 * nothing stays. Call the result when the command has no more to do.
 */
export async function writeNewFolder(dir: string, fill: (staging: string) => unknown): Promise<() => void> {
  const made = fs.mkdirSync(dir, { recursive: true });
  const [inTheWay] = entriesInTheWay(dir);
  if (inTheWay) throw Object.assign(new Error(`${inTheWay} has appeared in it`), { syscall: "mkdir" });
  empty(dir);
  const unfinished = path.join(dir, `.hostpack-unfinished-${process.pid}`);
  const staging = path.join(unfinished, "files");
  const moved: string[] = [];
  try {
    fs.mkdirSync(staging, { recursive: true });
    // For the author who goes on with the project instead of running the command again.
    fs.writeFileSync(path.join(unfinished, ".gitignore"), "*\n");
    await fill(staging);
    const digests = listFiles(staging).map((file) => [file, digestOf(path.join(staging, file))]);
    fs.writeFileSync(path.join(unfinished, "partial"), JSON.stringify(Object.fromEntries(digests)));
    fs.renameSync(path.join(unfinished, "partial"), path.join(unfinished, "written.json"));
    for (const name of fs.readdirSync(staging)) {
      fs.renameSync(path.join(staging, name), path.join(dir, name));
      moved.push(path.join(dir, name));
    }
  } catch (thrown) {
    for (const each of made ? [made] : [...moved, unfinished]) remove(each);
    throw thrown;
  }
  return () => remove(unfinished);
}
