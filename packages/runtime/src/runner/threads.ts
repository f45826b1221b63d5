import { Worker } from "node:worker_threads";
import type { Job, Progress } from "./thread";

// Each call has a thread to itself, so a loop or a crash in one touches no other call.

/** For each bundle. A thread takes over 5 MB. */
const MAX_IDLE_THREADS = 4;
const START_SECONDS = 20;
/** The hooks' own timers fire first, unless their thread is stuck. */
const GRACE_SECONDS = 1;

/** The last that a thread said. Without a reply it was stuck, or it ended for the reason in `crash`. */
export type Attempt = Progress & { crash?: string };

const idleThreads = new Map<string, Set<Worker>>();

function idleFor(file: string): Set<Worker> {
  const idle = idleThreads.get(file) ?? new Set();
  idleThreads.set(file, idle);
  return idle;
}

function startThread(file: string): Worker {
  const worker = new Worker(__filename, { workerData: file });
  const forget = (): boolean => idleFor(file).delete(worker);
  return worker.on("error", forget).on("exit", forget);
}

export function warmThread(file: string): void {
  const idle = idleFor(file);
  if (!idle.size) idle.add(startThread(file));
}

function ask(worker: Worker, job: Job): Promise<Attempt> {
  return new Promise((resolve) => {
    let last: Progress = { outcomes: job.settled, running: {} };
    const finish = (crash?: string): void => {
      clearTimeout(timer);
      worker.off("message", hear).off("error", onError).off("exit", onExit);
      resolve({ ...last, crash });
    };
    const onError = (thrown: unknown): void => finish(String(Object(thrown).message ?? thrown).split("\n")[0]);
    const onExit = (): void => finish("its thread ended");
    const hear = (progress: Progress): void => {
      last = progress;
      clearTimeout(timer);
      const seconds = Object.values(progress.running).reduce((sum, each) => sum + each, 0) || START_SECONDS;
      if (progress.reply) finish();
      else timer = setTimeout(finish, (seconds + GRACE_SECONDS) * 1000);
    };
    let timer = setTimeout(() => finish(), START_SECONDS * 1000);
    worker.on("message", hear).on("error", onError).on("exit", onExit).postMessage(job);
  });
}

/** Gives the job to a thread of that bundle, and keeps the thread if all went well. */
export async function attempt(file: string, job: Job): Promise<Attempt> {
  const idle = idleFor(file);
  const [warm] = idle;
  const worker = warm ?? startThread(file);
  idle.delete(worker);
  const ended = await ask(worker, job);
  // After a failure the modules' state is unknown, so the next call gets fresh ones, as a process would.
  if (ended.reply && !ended.reply.failed && idle.size < MAX_IDLE_THREADS) idle.add(worker);
  else void worker.terminate();
  // What an earlier call left behind may have stopped the thread before this one began.
  return warm && !ended.reply && !Object.keys(ended.running).length ? attempt(file, job) : ended;
}
