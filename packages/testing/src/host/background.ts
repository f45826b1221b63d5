import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { PENDING_VARIABLE, type PendingWork } from "@hostpack/core";

/** For the watching process to start and to end, on a busy machine. */
const PATIENCE_MS = 15_000;

function pendingFolder(home: string): string {
  return join(home, "..", "pending");
}

/** The variable with which background hooks tell a test that has this throwaway home when they have ended. */
export function trackBackground(home: string): Record<string, string> {
  mkdirSync(pendingFolder(home), { recursive: true });
  return { [PENDING_VARIABLE]: pendingFolder(home) };
}

function readPending(file: string): PendingWork | undefined {
  try {
    return JSON.parse(readFileSync(file, "utf8"));
  } catch {
    // It has just ended, or is just beginning.
    return undefined;
  }
}

/** Waits until no background hook is running. */
export async function backgroundEnded(home: string): Promise<void> {
  const folder = pendingFolder(home);
  for (; existsSync(folder); await setTimeout(20)) {
    const running = readdirSync(folder).map((name) => readPending(join(folder, name)));
    if (!running.length) return;
    const lost = running.find((work) => work && Date.now() > work.deadline + PATIENCE_MS);
    if (lost) throw new Error(`The background hook ${lost.hook} never ended: something killed its process.`);
  }
}
