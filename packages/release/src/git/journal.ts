import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { indexInfo } from "./objects";
import type { Repository } from "./repository";

export interface Landing {
  parent?: string;
  commit: string;
  paths: string[];
}

/** What a run is about to do to the refs and the checkout, so that the next can finish it. */
export interface Journal {
  /** The lock files that the git command now running takes. */
  locks: string[];
  /** The release commit, while the checkout may lag behind it. */
  landing?: Landing;
}

const ORPHAN_WAIT_MS = 2_000;
/** Git takes its locks as it starts. One that is much younger than the journal is someone else's. */
const LOCK_WINDOW_MS = 30_000;

function journalFile({ gitDir }: Repository): string {
  return path.join(gitDir, "hostpack-journal.json");
}

export function writeJournal(repository: Repository, journal: Journal): void {
  const file = journalFile(repository);
  fs.writeFileSync(`${file}.new`, JSON.stringify(journal));
  fs.renameSync(`${file}.new`, file);
}

export function readJournal(repository: Repository): Journal | undefined {
  try {
    return JSON.parse(fs.readFileSync(journalFile(repository), "utf8"));
  } catch {
    return undefined;
  }
}

export function clearJournal(repository: Repository): void {
  fs.rmSync(journalFile(repository), { force: true });
}

/** Runs a git command that takes `locks`, which stay behind if it is killed with us. */
export async function journalled<Result>(
  repository: Repository,
  journal: Journal,
  work: () => Promise<Result>,
): Promise<Result> {
  writeJournal(repository, journal);
  try {
    return await work();
  } finally {
    if (journal.landing) writeJournal(repository, { ...journal, locks: [] });
    else clearJournal(repository);
  }
}

export function indexLock({ gitDir }: Repository): string {
  return path.join(gitDir, "index.lock");
}

async function removeLeftLocks(repository: Repository, locks: readonly string[]): Promise<void> {
  const written = fs.statSync(journalFile(repository)).mtimeMs;
  const left = (): string[] =>
    locks.filter((lock) => {
      const age = (fs.statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? 0) - written;
      return age >= 0 && age < LOCK_WINDOW_MS;
    });
  // The git command may have outlived the run that started it.
  for (const deadline = Date.now() + ORPHAN_WAIT_MS; left().length && Date.now() < deadline; ) await sleep(50);
  for (const lock of left()) fs.rmSync(lock, { force: true });
}

/** True when a file holds something other than what a checkout, whole or cut short, would leave there. */
async function wasEdited(repository: Repository, file: string, revisions: readonly string[]): Promise<boolean> {
  const absolute = path.join(repository.root, file);
  if (!fs.existsSync(absolute) || !fs.lstatSync(absolute).isFile()) return false;
  const plain = (data: Buffer): string => data.toString("latin1").replaceAll("\r", "");
  const now = plain(fs.readFileSync(absolute));
  for (const revision of revisions) {
    if (plain((await repository.fileAt(revision, file)) ?? Buffer.alloc(0)).startsWith(now)) return false;
  }
  return true;
}

/** Makes the index and the files equal to HEAD at the release's paths, apart from those edited since. */
export async function catchUp(repository: Repository, landing: Landing): Promise<void> {
  const { parent, commit, paths } = landing;
  const tree = await repository.tree("HEAD");
  const locked = (args: string[], input: string): Promise<string> =>
    journalled(repository, { locks: [indexLock(repository)], landing }, () => repository.run(args, { input }));

  const entries = paths.map((file) => [file, tree.get(file)] as const);
  await locked(["update-index", "-z", "--index-info"], indexInfo(entries, commit));
  const differing = new Set(await repository.list(["ls-files", "-z", "--modified"]));
  const stale: string[] = [];
  for (const file of paths.filter((each) => differing.has(each) || !tree.has(each))) {
    if (!(await wasEdited(repository, file, parent ? [parent, commit] : [commit]))) stale.push(file);
  }
  // On a disk that ignores case, a removed name may be a kept one's.
  const kept = new Set([...tree.keys()].map((file) => file.toLowerCase()));
  const restored = paths.filter((file) => tree.has(file) && stale.includes(file));
  for (const file of stale) {
    const absolute = path.join(repository.root, file);
    if (!fs.existsSync(absolute) || !fs.lstatSync(absolute).isFile()) continue;
    fs.rmSync(absolute);
    if (!tree.has(file) && kept.has(file.toLowerCase()))
      restored.push(...paths.filter((other) => tree.has(other) && other.toLowerCase() === file.toLowerCase()));
    for (let folder = path.dirname(absolute); folder !== repository.root && !fs.readdirSync(folder).length; ) {
      fs.rmdirSync(folder);
      folder = path.dirname(folder);
    }
  }
  await locked(["checkout-index", "--force", "--index", "-z", "--stdin"], restored.map((file) => `${file}\0`).join(""));
}

/** Whether the checkout's branch has the commit that an interrupted run made. */
export async function hasLanded(repository: Repository, { landing }: Journal): Promise<boolean> {
  return !!landing && (await repository.isInHead(landing.commit));
}

/** Cleans up after an interrupted run. True when that run had made its commit. */
export async function recover(repository: Repository): Promise<boolean> {
  const journal = readJournal(repository);
  if (!journal) return false;
  await removeLeftLocks(repository, journal.locks);
  const landed = await hasLanded(repository, journal);
  if (landed && journal.landing) await catchUp(repository, journal.landing);
  clearJournal(repository);
  return landed;
}
