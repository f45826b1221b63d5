import { runInThisContext } from "node:vm";
import {
  BACKGROUND_FILE,
  type CheckedResult,
  type DecodedEvent,
  type HookCodec,
  type HookContext,
  type HookEntryFacts,
  type HookFacts,
  type HookReply,
  type Running,
  runAt,
} from "@hostpack/core";
import { ensureDataDir } from "../process/running";
import { errorCode } from "../process/sync-io";
import type { startInBackground } from "./background";
import { checkResult } from "./check-result";
import { combineAnswers, combineChanges } from "./combine";
import { addReadFields, readField } from "./fields";
import { isWanted } from "./is-wanted";
import { beginTurns, now, type Outcome, runAs, type Turn } from "./turns";
import { readEvent, readOriginal, writeReply } from "./wire";

interface HookModule {
  default: { run(event: DecodedEvent, context: HookContext): unknown };
}

/** Set by the test kit, which must tell a result that a host drops, or a failure, from a plain answer. */
const observer = globalThis as { __hostpackObserve?(outcomes: Outcomes): void };

/** By the hook's name. */
export type Outcomes = Record<string, Outcome | undefined>;

/** The hooks behind one entry of one host. */
export interface HookSetup {
  codec: HookCodec;
  facts: HookEntryFacts;
  running: Running;
  /** The bundle. */
  file: string;
  /** Evaluates the author's module; a promise when it has top-level await. */
  load(hook: string): HookModule | Promise<HookModule>;
  extras(): typeof import("./extras");
}

/** What hooks run in: a process of their own, or a thread of the server. */
export interface Shell {
  readInput(): string;
  /** Hooks that are not to run: each has its outcome already, or has run out of time. */
  settled?: Record<string, Outcome | "timeout" | undefined>;
  /** This process was started for a background hook, which is therefore to run here. */
  isBackground?: boolean;
  /** Called when a hook has returned a promise that has code still to run. */
  onWait?(turns: readonly Turn[]): void;
  /** Called when a hook has its outcome, and others have not. */
  onProgress?(): void;
  done(reply: HookReply): void;
}

const TIMED_OUT = { code: "ERR_SCRIPT_EXECUTION_TIMEOUT" };

export function outcomesOf(turns: readonly Turn[]): Outcomes {
  return Object.fromEntries(turns.map(({ facts, outcome }) => [facts.hook, outcome]));
}

/** The answer when a hook gives none: a denial from a guard, and from any other hook a word to the user. */
function failureOf({ extras }: HookSetup, facts: HookFacts, thrown: unknown): Outcome {
  const isTimeout = errorCode(thrown) === TIMED_OUT.code;
  const cause = isTimeout ? `it took more than ${facts.timeoutSeconds} s` : extras().describeError(thrown);
  const failure = `The hook ${facts.hook} of ${facts.plugin} failed: ${cause}`;
  extras().record("error", `hook ${facts.hook}`, failure);
  const key = facts.onFailure ?? "message";
  return { result: facts.results.includes(key) ? { [key]: failure } : {}, failure };
}

function timeLeft({ deadline = 0 }: Turn): number {
  return Math.ceil(deadline - now());
}

/** A timer cannot interrupt a loop, or a regular expression that never ends; V8's own watchdog can. */
function withinTime<T>(turn: Turn, work: () => T): T {
  Object.assign(globalThis, { __hostpackWork: work });
  return runAs(turn, () => runInThisContext("__hostpackWork()", { timeout: Math.max(1, timeLeft(turn)) }));
}

/** An async function that awaited nothing has no code left to get stuck in. */
function isPending(promise: unknown): boolean {
  const { inspect } = require("node:util") as typeof import("node:util");
  return !(promise instanceof Promise) || inspect(promise, { depth: 0 }).includes("<pending>");
}

function contextFor({ codec, running, extras }: HookSetup, facts: HookFacts, event: DecodedEvent): HookContext {
  return {
    host: codec.host,
    projectDir: codec.projectDir(process.env) || event.cwd,
    pluginRoot: running.root,
    get dataDir(): string {
      return ensureDataDir(running);
    },
    log: (...values) => extras().logger("info", `hook ${facts.hook}`)(...values),
    transcript: async () => readField(running, facts, "transcript", event),
  };
}

/** Turns one host payload into one reply. It stays synchronous when the authors' code is. */
export function decide(setup: HookSetup, shell: Shell): void {
  const { codec, extras } = setup;
  const turns = setup.facts.hooks.map((own): Turn => {
    const facts = { ...setup.facts, ...own };
    const given = Object.hasOwn(shell.settled ?? {}, own.hook) ? shell.settled?.[own.hook] : undefined;
    const outcome = given === "timeout" ? undefined : given;
    const fail = (thrown: unknown): void => {
      if (!turn.outcome) settle(turn, failureOf(setup, facts, thrown));
    };
    const turn: Turn = { facts, outcome, fail };
    return turn;
  });
  const isAlone = turns.length === 1;
  const changers = isAlone ? [] : turns.filter(({ facts }) => facts.changes);
  const order = [...new Set([...changers, ...turns])];
  const resultsOf = (some: readonly Turn[]): CheckedResult[] => some.map(({ outcome }) => outcome?.result ?? {});
  const timers = new Map<Turn, NodeJS.Timeout>();
  let input: string | undefined;
  /** Only of a hook that is alone. Among several, one could change it for the others. */
  let ownEvent: DecodedEvent | undefined;
  let isAdvancing = false;
  let isDone = false;

  function reply(): HookReply {
    const { facts, outcome } = turns[0] as Turn;
    let failures = "";
    let hasRun = false;
    for (const { outcome } of turns) {
      if (outcome?.failure) failures += `${failures && "\n"}${outcome.failure}`;
      hasRun ||= !outcome?.skipped;
    }
    if (!hasRun) return { stdout: "", stderr: "", exitCode: 0 };
    let result = outcome?.result ?? {};
    COORDINATION: if (!isAlone) result = { ...combineChanges(resultsOf(order)), ...combineAnswers(resultsOf(turns)) };
    const { context } = result;
    if (context && context.length > (facts.maxContextLength ?? context.length)) extras().traceContext(facts, context);
    const written = writeReply(codec, facts, result, ownEvent ?? readOriginal(codec, facts, input));
    return { ...written, stderr: written.stderr || failures, failed: !!failures };
  }

  function finish(): void {
    isDone = true;
    let answer: HookReply;
    try {
      answer = reply();
    } catch (thrown) {
      // The codec could not word the result.
      for (const turn of turns) turn.outcome = failureOf(setup, turn.facts, thrown);
      answer = reply();
    }
    if (process.env.HOSTPACK_DEBUG === "1") extras().traceExchange(setup.facts.event, input, answer);
    observer.__hostpackObserve?.(outcomesOf(turns));
    shell.done(answer);
  }

  /** Starts each hook that waits for no other. */
  function advance(): void {
    if (!isAdvancing) {
      isAdvancing = true;
      for (const turn of order) {
        if (!turn.outcome && !turn.deadline) start(turn);
        COORDINATION: if (turn.facts.changes && !turn.outcome) break;
      }
      isAdvancing = false;
    }
    if (isDone) return;
    if (turns.every(({ outcome }) => outcome)) finish();
    else shell.onProgress?.();
  }

  function settle(turn: Turn, outcome: Outcome): void {
    turn.outcome = outcome;
    if (timers.has(turn)) clearTimeout(timers.get(turn));
    advance();
  }

  function answer(turn: Turn, returned: unknown, event: DecodedEvent): void {
    const { facts, outcome } = turn;
    if (outcome) return;
    // A hook may have caught the error of a child that was ended for it.
    if (timeLeft(turn) <= 0) throw TIMED_OUT;
    const result = checkResult(returned, facts);
    if (event.continued && !facts.repeat) result.keepGoing = undefined;
    // An input that cannot be read is the fault of the hook that made it, and not of the next.
    if (result.rewrite) readEvent(codec, facts, input ?? "", combineChanges([...resultsOf(changers), result]));
    const isUnforeseen = !isAlone && !facts.changes && (!!result.rewrite || result.replaceOutput !== undefined);
    if (isUnforeseen || facts.gaps?.some((gap) => gap.result in result))
      extras().traceResult(facts, result, event, isUnforeseen);
    settle(turn, { result });
  }

  /** The deadline moves on while another hook holds the thread. */
  function failAtDeadline(turn: Turn): void {
    if (timeLeft(turn) <= 0) turn.fail(TIMED_OUT);
    else if (!turn.outcome) timers.set(turn, setTimeout(failAtDeadline, timeLeft(turn), turn));
  }

  function start(turn: Turn): void {
    const { facts } = turn;
    try {
      COORDINATION: if (shell.settled?.[facts.hook] === "timeout") throw TIMED_OUT;
      input ??= shell.readInput();
      const event = readEvent(codec, facts, input, changers.length ? combineChanges(resultsOf(changers)) : {});
      if (!event || !isWanted(codec, facts, event)) {
        settle(turn, { result: {}, skipped: true });
        return;
      }
      COORDINATION: if (facts.background && !shell.isBackground) {
        (require(`${setup.running.root}/${BACKGROUND_FILE}`) as typeof startInBackground)(setup, facts, input, turns);
        settle(turn, { result: {} });
        return;
      }
      if (isAlone) ownEvent = event;
      addReadFields(setup.running, facts, event);
      const context = contextFor(setup, facts, event);
      if (codec.startsInPluginRoot) process.chdir(context.projectDir);
      const run = (module: HookModule): unknown =>
        runAt({ context, caller: event }, () => module.default.run(event, context));
      turn.deadline = now() + facts.timeoutSeconds * 1000;
      const returned = withinTime(turn, () => {
        const module = setup.load(facts.hook);
        return module instanceof Promise ? module.then((loaded) => withinTime(turn, () => run(loaded))) : run(module);
      });
      if (typeof Object(returned).then !== "function") answer(turn, returned, event);
      else {
        let isWaiting = true;
        COORDINATION: if (shell.onWait) {
          isWaiting = isPending(returned);
          if (isWaiting) shell.onWait(turns);
        }
        runAs(turn, () => Promise.resolve(returned).then((value) => answer(turn, value, event))).catch(turn.fail);
        if (isWaiting) failAtDeadline(turn);
      }
    } catch (thrown) {
      turn.fail(thrown);
    }
  }

  beginTurns(turns);
  advance();
}
