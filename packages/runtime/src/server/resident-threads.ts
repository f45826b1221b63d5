import path from "node:path";
import type { Worker } from "node:worker_threads";
import { type HookReply, isObject, type Payload, type ServerFacts } from "@hostpack/core";
import { logger, printLine, record } from "../process/log";
import { errorResult, type ToolResult } from "../tools/results";

// Each call has a thread to itself, so a loop, a crash or an exit in one hook touches neither the server nor another
// call. A thread takes over 5 MB, so calls past the cap wait for one. The cap is for each hook, so that one that hangs
// cannot hold up a guard.
const MAX_THREADS = 8;

interface Threads {
  /** Kept warm between calls. */
  idle?: Worker;
  busy: number;
  /** Each takes over the place of a call that has ended, and its thread if that is sound. */
  waiting: ((worker: Worker | undefined) => void)[];
}

const threadsByHook = new Map<string, Threads>();

function startWorker(threads: Threads, workerFile: string, hookFile: string): Worker {
  const { Worker } = require("node:worker_threads") as typeof import("node:worker_threads");
  const worker = new Worker(workerFile, { workerData: hookFile });
  const forget = (): void => {
    if (threads.idle === worker) threads.idle = undefined;
  };
  return worker.on("error", logger("error", "server")).on("exit", forget);
}

/** Resolves when the call may start, with a warm thread if there is one. */
async function takePlace(threads: Threads): Promise<Worker | undefined> {
  if (threads.busy === MAX_THREADS) return new Promise((resolve) => threads.waiting.push(resolve));
  const { idle } = threads;
  threads.busy++;
  threads.idle = undefined;
  return idle;
}

function leavePlace(threads: Threads, sound: Worker | undefined): void {
  const next = threads.waiting.shift();
  if (next) next(sound);
  else {
    threads.busy--;
    if (threads.idle) void sound?.terminate();
    else threads.idle = sound;
  }
}

function ask(worker: Worker, input: string, timeoutSeconds: number): Promise<HookReply | undefined> {
  return new Promise((resolve) => {
    const finish = (reply?: HookReply): void => {
      clearTimeout(timer);
      worker.off("message", finish).off("exit", giveUp);
      resolve(reply);
    };
    const giveUp = (): void => finish();
    // The hook's own timer fires first, unless its thread is stuck.
    const timer = setTimeout(giveUp, (timeoutSeconds + 1) * 1000);
    worker.on("message", finish).on("exit", giveUp).postMessage(input);
  });
}

/** The host fills each field in as text, and sends an absent one as empty text. */
function payloadOf({ text, json }: Payload): Payload {
  const payload: Payload = {};
  for (const [key, value] of Object.entries(isObject(text) ? text : {})) if (value !== "") payload[key] = value;
  for (const [key, value] of Object.entries(isObject(json) ? json : {})) {
    try {
      payload[key] = JSON.parse(String(value));
    } catch {
      if (value !== "") payload[key] = value;
    }
  }
  return payload;
}

/** Answers the unlisted tool. An error result makes the host apply the hook's own `onFailure`. */
export async function callInThread(facts: ServerFacts, root: string, input: Payload): Promise<ToolResult> {
  const name = String(input.hook);
  const hook = facts.resident && Object.hasOwn(facts.resident, name) ? facts.resident[name] : undefined;
  if (!hook) return errorResult(`${facts.plugin} has no resident hook named ${name}.`);
  const threads = threadsByHook.get(name) ?? { busy: 0, waiting: [] };
  threadsByHook.set(name, threads);
  let worker = await takePlace(threads);
  let reply: HookReply | undefined;
  try {
    worker ??= startWorker(threads, path.join(root, "server/resident.cjs"), path.join(root, hook.file));
    reply = await ask(worker, JSON.stringify(payloadOf(input)), hook.timeoutSeconds);
  } finally {
    // After a failure the module's state is unknown, so the next call gets a fresh one, as a process would.
    const isSound = reply && !reply.failed;
    if (!isSound) void worker?.terminate();
    leavePlace(threads, isSound ? worker : undefined);
  }
  if (!reply) {
    const failure = `The hook ${name} of ${facts.plugin} failed: it hung or its thread ended.`;
    record("error", `hook ${name}`, failure);
    return errorResult(failure);
  }
  if (reply.failed) printLine(reply.stderr);
  return { content: [{ type: "text", text: reply.stdout || "{}" }] };
}
