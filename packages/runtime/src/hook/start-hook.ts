import type { HookCodec, HookEntryFacts, HookReply } from "@hostpack/core";
import { limitWaitsForChildren } from "../process/children";
import { describeError } from "../process/describe-error";
import { printLine, record } from "../process/log";
import { protectStdout } from "../process/protect-stdout";
import { startRunning } from "../process/running";
import { readStdin, writeAll } from "../process/sync-io";
import { decide, type HookSetup, type Shell } from "./decide";
import { now, runningTurn, trackOwners } from "./turns";
import { RESUME_FLAG, type Resumption, startWatchdog, type Watchdog } from "./watchdog";

/** Set by the resident worker before it loads a hook's bundle, which then hands itself over and waits. */
export const residence = globalThis as {
  __hostpackResident?(setup: HookSetup, decideOne: typeof decide): void;
};

/** An exit, a stray exception or a rejected promise fails the hook that caused it, unless that has answered. */
function catchStrayEnds(): void {
  let exited: Error | undefined;
  const blame = (thrown: unknown): void => {
    if (exited && thrown === exited) return;
    const turn = runningTurn();
    if (turn && !turn.outcome) turn.fail(thrown);
    else
      record(
        "warning",
        turn ? `hook ${turn.facts.hook}` : "hooks",
        `An error that changed no answer: ${describeError(thrown)}`,
      );
  };
  process.on("uncaughtException", blame).on("unhandledRejection", blame);
  process.exit = (): never => {
    const error = new Error("it called process.exit");
    // Reported before it is thrown, since the author's own catch might swallow it.
    blame(error);
    exited = error;
    throw error;
  };
}

/** An async function that awaited nothing has no code left to get stuck in. */
function isPending(promise: unknown): boolean {
  const { inspect } = require("node:util") as typeof import("node:util");
  return !(promise instanceof Promise) || inspect(promise, { depth: 0 }).includes("<pending>");
}

/** The test kit, or a hook's own file that was started by hand, can name the one hook that is to run. */
function leftOut({ hooks }: HookEntryFacts): Shell["settled"] {
  const only = (globalThis as { __hostpackOnly?: string }).__hostpackOnly;
  const others = hooks.filter(({ hook }) => only && hook !== only);
  return Object.fromEntries(others.map(({ hook }) => [hook, { result: {}, skipped: true }]));
}

function runAsProcess(setup: HookSetup, file: string, exit: typeof process.exit): void {
  const { codec, facts } = setup;
  const resumed: Resumption | undefined = process.argv.includes(RESUME_FLAG)
    ? JSON.parse(readStdin(Number.POSITIVE_INFINITY))
    : undefined;
  let input = resumed?.input;
  let unreadable: unknown;
  try {
    input ??= readStdin();
  } catch (thrown) {
    unreadable = thrown;
  }
  const isShared = facts.hooks.length > 1;
  // Otherwise the host's own timeout settles a stuck hook as its onError would.
  const needsWatching = isShared || (codec.timeoutFailsOpen && facts.hooks[0]?.onFailure);
  let watchdog: Watchdog | undefined;
  // To end without an answer is to fail.
  process.exitCode = 1;
  decide(setup, {
    readInput(): string {
      if (input === undefined) throw unreadable;
      return input;
    },
    settled: resumed?.settled ?? leftOut(facts),
    onWait(promise, turns): void {
      if (needsWatching && !watchdog && isPending(promise)) watchdog = startWatchdog(file, input ?? "", turns);
    },
    onProgress: () => watchdog?.report(),
    done({ stdout, stderr, exitCode }: HookReply): void {
      watchdog?.claimAnswer();
      try {
        writeAll(1, stdout);
        writeAll(2, stderr);
        // The authors' timers and sockets must not keep the host waiting, nor their listeners change the code.
        process.on("exit", () => exit(exitCode));
        exit(exitCode);
      } finally {
        exit(exitCode);
      }
    },
  });
}

/** The entry of every hook bundle. `file` is the bundle's own. */
export function startHooks(codec: HookCodec, facts: HookEntryFacts, file: string, load: HookSetup["load"]): void {
  const running = startRunning(facts, `${file}/..`, () => codec.dataDir(process.env));
  running.host = codec.host;
  running.hostSettings = codec.settings;
  protectStdout(facts.startsProcesses);
  // The console would open a stream, which takes longer than all the rest of a hook.
  for (const method of ["log", "info", "debug", "warn", "error"] as const) console[method] = printLine;
  if (facts.startsProcesses) limitWaitsForChildren(() => (runningTurn()?.deadline ?? 0) - now());
  if (facts.hooks.length > 1 || residence.__hostpackResident) trackOwners();
  const exit = process.exit;
  catchStrayEnds();
  const setup = { codec, facts, running, load };
  if (residence.__hostpackResident) residence.__hostpackResident(setup, decide);
  else runAsProcess(setup, file, exit);
}
