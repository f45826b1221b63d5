import { spawn, spawnSync } from "node:child_process";
import { closeSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { join } from "node:path";
import { BACKGROUND_FLAG, type HookFacts, PENDING_VARIABLE, type PendingWork } from "@hostpack/core";
import { record } from "../process/log";
import { startRunning } from "../process/running";
import { errorCode } from "../process/sync-io";
import type { HookSetup } from "./decide";
import type { Resumption } from "./start-hook";
import type { Turn } from "./turns";

// A host's own background hooks die with the session, so these leave the host altogether. A detached process runs the
// hook's bundle as its child, and so can still end it and write to the log when it loops or is killed.

/** Bun 1.4 would load the project's .env, and run the `preload` of its bunfig.toml. */
const FLAGS = process.versions.bun ? ["--no-env-file", "--no-install", `--config=${devNull}`] : [];
/** For Node to start, and for the hook's own timer, which fires first. */
const GRACE_MS = 5000;

interface Job {
  plugin: string;
  hook: string;
  timeoutSeconds: number;
  dataDir: string;
  bundle: string;
  resumption: Resumption;
  /** The file to remove at the end. */
  pending?: string;
}

/** A file with no name. Unlike a pipe it takes any length at once, and needs no writer that stays. */
function asInput(file: string, job: Job): number {
  try {
    writeFileSync(file, JSON.stringify(job), { flag: "wx", mode: 0o600 });
    return openSync(file, "r");
  } finally {
    rmSync(file, { force: true });
  }
}

/** Returns as soon as the process exists. The hook will see `input` as the `turns` before it have changed it. */
export function startInBackground(setup: HookSetup, facts: HookFacts, input: string, turns: readonly Turn[]): void {
  const { plugin, hook, timeoutSeconds } = facts;
  const settled = turns
    .filter((turn) => turn.facts.hook !== hook)
    .map((turn) => [turn.facts.hook, { result: (turn.facts.changes && turn.outcome?.result) || {}, skipped: true }]);
  const name = `hostpack-${process.pid}-${Math.random().toString(36).slice(2)}`;
  const folder = process.env[PENDING_VARIABLE];
  const pending = folder && join(folder, name);
  const job = { plugin, hook, timeoutSeconds, pending, dataDir: setup.running.dataDir(), bundle: setup.file };
  const stdin = asInput(join(tmpdir(), name), { ...job, resumption: { input, settled: Object.fromEntries(settled) } });
  try {
    const deadline = Date.now() + timeoutSeconds * 1000 + GRACE_MS;
    if (pending) writeFileSync(pending, JSON.stringify({ hook, deadline } satisfies PendingWork));
    // A program that is built on Bun runs a script only with this variable.
    const env = { ...process.env, ...(process.versions.bun && { BUN_BE_BUN: "1" }) };
    const child = spawn(process.execPath, [...FLAGS, __filename], {
      env,
      stdio: [stdin, "ignore", "ignore"],
      detached: true,
      windowsHide: true,
    });
    child.on("error", () => {}).unref();
    if (child.pid) return;
    if (pending) rmSync(pending);
    throw new Error("no process could be started for it");
  } finally {
    closeSync(stdin);
  }
}

/** The detached process. The bundle logs the hook's own failures, and this logs those that end the bundle. */
export function supervise(): void {
  const { plugin, hook, timeoutSeconds, dataDir, bundle, resumption, pending }: Job = JSON.parse(
    readFileSync(0, "utf8"),
  );
  const { error, signal, status } = spawnSync(process.execPath, [...FLAGS, bundle, BACKGROUND_FLAG], {
    input: JSON.stringify(resumption),
    stdio: ["pipe", "ignore", "ignore"],
    timeout: Math.ceil(timeoutSeconds * 1000 + GRACE_MS),
    killSignal: "SIGKILL",
    windowsHide: true,
  });
  if (status !== 0) {
    const ending = signal ? `was ended by ${signal}` : `ended with ${status ?? error?.message}`;
    const cause = errorCode(error) === "ETIMEDOUT" ? `it took more than ${timeoutSeconds} s` : `its process ${ending}`;
    startRunning({ plugin, toRoot: "../.." }, __dirname, () => dataDir);
    record("error", `hook ${hook}`, `The hook ${hook} of ${plugin} failed: ${cause}`);
  }
  if (pending) rmSync(pending, { force: true });
}
