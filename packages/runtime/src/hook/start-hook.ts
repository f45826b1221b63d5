import type { HookCodec, HookFacts, HookReply } from "@hostpack/core";
import { protectStdout } from "../process/protect-stdout";
import { startRunning } from "../process/running";
import { readStdin, writeAll } from "../process/sync-io";
import { decide, failureReply, type HookSetup, timeoutError } from "./decide";

/** Set by the resident worker before it loads a hook's bundle, which then hands itself over and waits. */
export const residence = globalThis as {
  __hostpackResident?(setup: HookSetup, decideOne: typeof decide): void;
};

/** A second thread answers and ends the process when the first is stuck where no timer can run. */
function startWatchdog(setup: HookSetup): void {
  const { Worker } = require("node:worker_threads") as typeof import("node:worker_threads");
  const { stdout } = failureReply(setup, timeoutError(setup.facts));
  const source = `const [text, delay] = require("worker_threads").workerData;
setTimeout(() => { require("fs").writeSync(1, text); process.kill(process.pid, 9) }, delay)`;
  new Worker(source, { eval: true, workerData: [stdout, (setup.facts.timeoutSeconds + 0.5) * 1000] });
}

/** An exit, a stray exception or a rejected promise in the author's code fails the call. */
export function catchStrayEnds(fail: (thrown: unknown) => void): void {
  process.on("uncaughtException", fail).on("unhandledRejection", fail);
  process.exit = (): never => {
    const exited = new Error("it called process.exit");
    // Reported before it is thrown, since the author's own catch might swallow it.
    fail(exited);
    throw exited;
  };
}

function runAsProcess(setup: HookSetup): void {
  const { codec, facts } = setup;
  const exit = process.exit;
  const done = ({ stdout, stderr, exitCode }: HookReply): void => {
    try {
      writeAll(1, stdout);
      writeAll(2, stderr);
    } finally {
      // The author's timers and sockets must not keep the host waiting.
      exit(exitCode);
    }
  };
  let onWait: (() => void) | undefined;
  if (codec.timeoutFailsOpen && facts.onFailure) {
    // Waiting for a child blocks even V8's own interrupt. Other synchronous code needs no thread, and is spared it.
    if (facts.startsProcesses) startWatchdog(setup);
    else onWait = () => startWatchdog(setup);
  }
  decide(setup, { readInput: readStdin, onStart: catchStrayEnds, onWait, done });
}

/** The entry of every hook bundle. `folder` is the bundle's own. */
export function startHook(codec: HookCodec, facts: HookFacts, folder: string, load: HookSetup["load"]): void {
  const running = startRunning(facts, folder, () => codec.dataDir(process.env));
  running.host = codec.host;
  running.hostSettings = codec.settings;
  protectStdout(facts.startsProcesses);
  const setup = { codec, facts, running, load };
  if (residence.__hostpackResident) residence.__hostpackResident(setup, decide);
  else runAsProcess(setup);
}
