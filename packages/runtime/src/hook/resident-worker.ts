import { parentPort, workerData } from "node:worker_threads";
import type { HookReply } from "@hostpack/core";
import type { residence } from "./start-hook";

/** Loads the very bundle that the host would start as a process, and answers one call at a time. */
export function serveResidentHook(): void {
  (globalThis as typeof residence).__hostpackResident = (setup, decide) => {
    let module: ReturnType<typeof setup.load> | undefined;
    const load: typeof setup.load = (hook) => {
      module ??= setup.load(hook);
      return module;
    };
    const done = (reply: HookReply): void => parentPort?.postMessage(reply);
    parentPort?.on("message", (input: string) => decide({ ...setup, load }, { readInput: () => input, done }));
  };
  require(workerData);
}
