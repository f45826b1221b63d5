import { mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { errorCode } from "../process/sync-io";

// A writer holds the lock while its ticket is the only file in the lock's folder. It writes the new text into the
// ticket and renames that over the target, which stores the text and frees the lock in one step. So anyone may remove
// a ticket at any time: a writer that has lost its ticket has nothing to rename, and starts again.

/** A thread can be ended while its process lives on, and a process id can be used again. */
const STALE_AFTER_MS = 2000;
const MAX_FAILURES = 5;
/** The ticket has gone, or on Windows somebody is reading the target. */
const WORTH_REPEATING = /^(ENOENT|EPERM|EBUSY|EACCES)$/;

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (thrown) {
    return errorCode(thrown) === "EPERM";
  }
}

/** Removes the tickets of writers that are dead or stuck, and tells whether any other is left. */
function isHeld(lock: string): boolean {
  return readdirSync(lock).some((name) => {
    const ticket = join(lock, name);
    const stats = statSync(ticket, { throwIfNoEntry: false });
    if (!stats) return false;
    if (Math.abs(Date.now() - stats.mtimeMs) < STALE_AFTER_MS && isAlive(Number.parseInt(name, 10))) return true;
    rmSync(ticket, { force: true, recursive: true });
    return false;
  });
}

/**
 * Replaces a file's text with what `work` returns, while no other process or thread does. `work` reads the file
 * itself, and may be called again. With `flush` the text outlives a power cut.
 */
export async function replaceFile(file: string, flush: boolean, work: () => string): Promise<void> {
  const lock = `${file}.lock`;
  for (let round = 1, failures = 0; ; round++) {
    mkdirSync(lock, { recursive: true, mode: 0o700 });
    if (!isHeld(lock)) {
      const name = `${process.pid}-${Math.random().toString(36).slice(2)}`;
      const ticket = join(lock, name);
      writeFileSync(ticket, "", { flag: "wx", mode: 0o600 });
      try {
        // Of two writers that come at once, at least one sees the other here.
        if (readdirSync(lock).join() === name) {
          const text = work();
          try {
            writeFileSync(ticket, text, { flag: "r+", flush });
            renameSync(ticket, file);
            return;
          } catch (thrown) {
            if (!WORTH_REPEATING.test(errorCode(thrown) ?? "")) throw thrown;
            if (++failures === MAX_FAILURES)
              throw new Error(`${file} was left as it is: it stays busy, or the change takes more than 2 s.`);
          }
        }
      } finally {
        rmSync(ticket, { force: true });
      }
    }
    await new Promise((resolve) => setTimeout(resolve, 1 + Math.random() * Math.min(round * 4, 100)));
  }
}
