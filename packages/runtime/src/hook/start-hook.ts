import { BACKGROUND_FLAG, type HookEntryFacts, type HookReply } from "@hostpack/core";
import { limitWaitsForChildren } from "../process/children";
import { format, printUnredacted } from "../process/print";
import { protectStdout } from "../process/protect-stdout";
import { startRunning } from "../process/running";
import { readStdin, writeAll } from "../process/sync-io";
import { decide, type HookSetup, outcomesOf, type Shell } from "./decide";
import { now, runningTurn, type Turn, trackOwners, watchHolder } from "./turns";
import type { Watchdog } from "./watchdog";

const RESUME_FLAG = "--resume";

/** What a process reads from stdin when the watchdog or a background hook has started it. */
export type Resumption = { input: string; settled: Shell["settled"] };

/** Set by the resident worker before it loads a hook's bundle, which then hands itself over and waits. */
export const residence = globalThis as {
  __hostpackResident?(setup: HookSetup, decideOne: typeof decide): void;
};

/** An exit, a stray exception or a rejected promise fails the hook that caused it, unless that has answered. */
function catchStrayEnds({ extras }: HookSetup): void {
  let exited: Error | undefined;
  const blame = (thrown: unknown): void => {
    if (exited && thrown === exited) return;
    const turn = runningTurn();
    if (turn && !turn.outcome) turn.fail(thrown);
    else
      extras().record(
        "warning",
        turn ? `hook ${turn.facts.hook}` : "hooks",
        `An error that changed no answer: ${extras().describeError(thrown)}`,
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

/** The outcomes that leave one hook to run. */
function allBut({ hooks }: HookEntryFacts, only: string): Shell["settled"] {
  const others = hooks.filter(({ hook }) => hook !== only);
  return Object.fromEntries(others.map(({ hook }) => [hook, { result: {}, skipped: true }]));
}

/** From the moment that a hook waits, a second thread can answer in place of this one. */
function underWatchdog(setup: HookSetup, shell: Shell, input: string): Shell {
  let watched: { watchdog: Watchdog; turns: readonly Turn[] } | undefined;
  const onProgress = (): void => watched?.watchdog.report(outcomesOf(watched.turns));
  return {
    ...shell,
    onProgress,
    onWait(turns): void {
      if (watched) return;
      watched = { watchdog: setup.extras().startWatchdog([setup.file, RESUME_FLAG], input, turns), turns };
      trackOwners();
      watchHolder(watched.watchdog.noteHolder);
      onProgress();
    },
    done(reply): void {
      watched?.watchdog.claimAnswer();
      shell.done(reply);
    },
  };
}

function runAsProcess(setup: HookSetup, exit: typeof process.exit): void {
  const { codec, facts } = setup;
  let isBackground = false;
  let resumed: Resumption | undefined;
  COORDINATION: {
    isBackground = process.argv.includes(BACKGROUND_FLAG);
    if (isBackground || process.argv.includes(RESUME_FLAG)) resumed = JSON.parse(readStdin(Number.POSITIVE_INFINITY));
  }
  let input = resumed?.input;
  let unreadable: unknown;
  try {
    input ??= readStdin();
  } catch (thrown) {
    unreadable = thrown;
  }
  // The test kit, or a hook's own file that was started by hand, can name the one hook that is to run.
  const only = (globalThis as { __hostpackOnly?: string }).__hostpackOnly;
  let shell: Shell = {
    readInput(): string {
      if (input === undefined) throw unreadable;
      return input;
    },
    settled: resumed?.settled ?? (only ? allBut(facts, only) : undefined),
    isBackground,
    done({ stdout, stderr, exitCode }: HookReply): void {
      try {
        writeAll(1, stdout);
        writeAll(2, stderr);
        // The authors' timers and sockets must not keep the host waiting, nor their listeners change the code.
        if (process.listenerCount("exit")) process.on("exit", () => exit(exitCode));
        exit(exitCode);
      } finally {
        exit(exitCode);
      }
    },
  };
  COORDINATION: {
    // Otherwise the host's own timeout settles a stuck hook as its onError would.
    const needsWatching = facts.hooks.length > 1 || (codec.timeoutFailsOpen && facts.hooks[0]?.onFailure);
    if (needsWatching && !isBackground) shell = underWatchdog(setup, shell, input ?? "");
  }
  // To end without an answer is to fail.
  process.exitCode = 1;
  decide(setup, shell);
}

/** The entry of every hook bundle. `file` is the bundle's own. */
export function startHooks(given: Omit<HookSetup, "running" | "file">, file: string): void {
  const { codec, facts, extras } = given;
  const running = startRunning(facts, `${file}/..`, () => codec.dataDir(process.env));
  const setup = { ...given, running, file };
  running.host = codec.host;
  running.hostSettings = codec.settings;
  protectStdout(facts.startsProcesses);
  // The console would open a stream, which takes longer than all the rest of a hook.
  const print = (...values: unknown[]): void =>
    (facts.secretKeys ? extras().printLine : printUnredacted)(format(values));
  for (const method of ["log", "info", "debug", "warn", "error"] as const) console[method] = print;
  PROCESSES: if (facts.startsProcesses) limitWaitsForChildren(() => (runningTurn()?.deadline ?? 0) - now());
  COORDINATION: if (facts.hooks.length > 1 || residence.__hostpackResident) trackOwners();
  const exit = process.exit;
  catchStrayEnds(setup);
  if (residence.__hostpackResident) residence.__hostpackResident(setup, decide);
  else runAsProcess(setup, exit);
}
