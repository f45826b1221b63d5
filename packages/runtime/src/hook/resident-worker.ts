import { parentPort, workerData } from "node:worker_threads";
import type { HookReply } from "@hostpack/core";
import { catchStrayEnds, residence } from "./start-hook";

/** Loads the very bundle that the host would start as a process, and answers one call at a time. */
export function serveResidentHook(): void {
  residence.__hostpackResident = (setup, decide) => {
    let module: ReturnType<typeof setup.load> | undefined;
    const loadOnce = (): ReturnType<typeof setup.load> => {
      module ??= setup.load();
      return module;
    };
    const exit = process.exit;
    let fail: ((thrown: unknown) => void) | undefined;
    catchStrayEnds((thrown) => (fail ? fail(thrown) : exit(1)));
    parentPort?.on("message", (input: string) => {
      const onStart = (failThisCall: typeof fail): void => {
        fail = failThisCall;
      };
      const done = (reply: HookReply): void => {
        fail = undefined;
        parentPort?.postMessage(reply);
      };
      decide({ ...setup, load: loadOnce }, { readInput: () => input, onStart, done });
    });
  };
  require(workerData);
}
