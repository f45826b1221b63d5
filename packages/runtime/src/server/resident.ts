import path from "node:path";
import type { Worker } from "node:worker_threads";
import { type HookReply, isObject, type Payload, type ServerFacts } from "@hostpack/core";
import { log } from "../process/running";
import { errorResult, type ToolResult } from "../tools/results";

// Each call has a thread to itself, so a loop, a crash or an exit in one hook touches neither the server nor another
// call. One thread per hook is kept warm between calls.
const idle = new Map<string, Worker>();

function startWorker(name: string, workerFile: string, hookFile: string): Worker {
  const threads = require("node:worker_threads") as typeof import("node:worker_threads");
  const worker = new threads.Worker(workerFile, { workerData: hookFile });
  const forget = (): void => {
    if (idle.get(name) === worker) idle.delete(name);
  };
  return worker.on("error", (thrown) => log(thrown)).on("exit", forget);
}

function ask(name: string, worker: Worker, input: string, timeoutSeconds: number): Promise<HookReply | undefined> {
  return new Promise((resolve) => {
    const finish = (reply?: HookReply): void => {
      clearTimeout(timer);
      worker.off("message", finish).off("exit", giveUp);
      // After a failure the module's state is unknown, so the next call gets a fresh one, as a process would.
      if (reply && !reply.failed && !idle.has(name)) idle.set(name, worker);
      else void worker.terminate();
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
export async function callResidentHook(facts: ServerFacts, root: string, input: Payload): Promise<ToolResult> {
  const name = String(input.hook);
  const hook = facts.resident && Object.hasOwn(facts.resident, name) ? facts.resident[name] : undefined;
  if (!hook) return errorResult(`${facts.plugin} has no resident hook named ${name}.`);
  const worker =
    idle.get(name) ?? startWorker(name, path.join(root, "server/resident.cjs"), path.join(root, hook.file));
  idle.delete(name);
  const reply = await ask(name, worker, JSON.stringify(payloadOf(input)), hook.timeoutSeconds);
  if (!reply) return errorResult(`The hook ${name} of ${facts.plugin} failed: it hung or its thread ended.`);
  if (reply.failed) log(reply.stderr);
  return { content: [{ type: "text", text: reply.stdout || "{}" }] };
}
