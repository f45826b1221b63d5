import type { AsyncLocalStorage } from "node:async_hooks";
import type { CheckedResult, HookFacts } from "@hostpack/core";

// The hooks of an event share one thread. This file knows whose code is running, so that an error goes to the hook
// that caused it, and the time for which one hook holds the thread is not counted against another.

/** What came of one hook. After a failure, `result` is what its `onError` asks for. */
export interface Outcome {
  result: CheckedResult;
  failure?: string;
  /** The event was none of its business. */
  skipped?: boolean;
}

/** One hook's run on one event. */
export interface Turn {
  facts: HookFacts;
  /** On the clock of `now`. Absent until its code starts. */
  deadline?: number;
  outcome?: Outcome;
  fail(thrown: unknown): void;
}

let owners: AsyncLocalStorage<Turn> | undefined;
let current: readonly Turn[] = [];
let holder: Turn | undefined;
let heldSince = 0;
let onHold: ((turn: Turn) => void) | undefined;

/** Milliseconds on a clock that every thread shares, and that nobody can set. */
export function now(): number {
  return process.uptime() * 1000;
}

function handTo(next: Turn | undefined): Turn | undefined {
  const previous = holder;
  const time = now();
  for (const turn of previous ? current : []) {
    if (turn !== previous && turn.deadline && !turn.outcome) turn.deadline += time - heldSince;
  }
  holder = next;
  heldSince = time;
  if (next) onHold?.(next);
  return previous;
}

/** Follows each hook into its callbacks and promises. A lone hook in a process of its own has no need of that. */
export function trackOwners(): void {
  if (owners) return;
  const { AsyncLocalStorage, createHook } = require("node:async_hooks") as typeof import("node:async_hooks");
  const outer: (Turn | undefined)[] = [];
  owners = new AsyncLocalStorage();
  createHook({ before: () => outer.push(handTo(owners?.getStore())), after: () => handTo(outer.pop()) }).enable();
}

export function beginTurns(turns: readonly Turn[]): void {
  current = turns;
}

/** Calls `listener` whenever a hook takes the thread. */
export function watchHolder(listener: (turn: Turn) => void): void {
  onHold = listener;
  if (holder) listener(holder);
}

export function runAs<T>(turn: Turn, work: () => T): T {
  COORDINATION: if (owners) {
    const previous = handTo(turn);
    try {
      return owners.run(turn, work);
    } finally {
      handTo(previous);
    }
  }
  return work();
}

/** The hook whose code is running, or left this callback behind. */
export function runningTurn(): Turn | undefined {
  return owners?.getStore() ?? holder ?? (current.length === 1 ? current[0] : undefined);
}
