import { randomBytes } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isAlive } from "@hostpack/compiler";
import { DiagnosticError, error } from "@hostpack/core";

const CLAIM = /^hostpack-claim\.(\d+)\.[\da-f]+\.(.*)$/;
const HEARTBEAT_MS = 5_000;
/** For a claim whose process cannot be asked about, or whose id has gone to another process. */
const SILENCE_MS = 60_000;
const PATIENCE_MS = 300_000;

const machine = (): string => encodeURIComponent(os.hostname());

/** Removes the claims of dead runs, and returns a living one's process id. */
function findRival(folder: string, own: string): string | undefined {
  for (const name of fs.readdirSync(folder)) {
    const [, pid, host] = CLAIM.exec(name) ?? [];
    const stats = pid && name !== own && fs.statSync(path.join(folder, name), { throwIfNoEntry: false });
    if (!stats) continue;
    if (Date.now() - stats.mtimeMs < SILENCE_MS && (host !== machine() || isAlive(Number(pid)))) return pid;
    fs.rmSync(path.join(folder, name), { force: true });
  }
  return undefined;
}

/**
 * Runs `work` while no other release uses the repository. Each run writes its own claim file, and withdraws it if it
 * sees another. One shared lock file would not be safe: after a crash, two runs could both take over the stale lock.
 */
export async function withLock<Result>(folder: string, work: () => Promise<Result>): Promise<Result> {
  const name = `hostpack-claim.${process.pid}.${randomBytes(6).toString("hex")}.${machine()}`;
  const claim = path.join(folder, name);
  const renew = (): void => fs.writeFileSync(claim, `${Date.now()}\n`);
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(50 + Math.random() * 200)) {
    renew();
    const rival = findRival(folder, name);
    if (!rival) break;
    fs.rmSync(claim, { force: true });
    if (Date.now() < deadline) continue;
    const message = `Another release, process ${rival}, has been using this repository for five minutes.`;
    throw new DiagnosticError(error("release-running", message, "Wait for it or end it, then run this again."));
  }
  const heartbeat = setInterval(() => fs.utimes(claim, new Date(), new Date(), () => {}), HEARTBEAT_MS);
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    fs.rmSync(claim, { force: true });
  }
}
