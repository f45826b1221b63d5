import type { Context } from "./context";

export const STATE_SCOPES = ["session", "project", "user"] as const;
export type StateScope = (typeof STATE_SCOPES)[number];

export interface StateDefinition<Value> {
  /** Letters, digits, `_` and `-`. It names the file, so a new name starts again from `initial`. */
  name: string;
  /** Who shares one value: a session with its subagents, all sessions in a project, or all of the user's sessions. */
  scope: StateScope;
  /** The value until the first update. It must be JSON. */
  initial: Value;
}

/**
 * What `defineState` returns. Use it inside the `run` of a hook or tool.
 * @example const count = async (edited: State<string[]>) => (await edited.get()).length;
 */
export interface State<Value> {
  readonly name: string;
  readonly scope: StateScope;
  get(): Promise<Value>;
  /** Stores what `change` returns, and gives it back. `change` may run more than once, so it does nothing else. */
  update(change: (value: Value) => Value): Promise<Value>;
}

/** A `defineState` call, as the build knows it. */
export interface DeclaredState extends StateDefinition<unknown> {
  file: string;
  /** A tool imports the module that defines it. */
  inTools: boolean;
}

/** Who called a hook or tool. */
export interface Caller {
  sessionId?: string;
  /** For a host that tells a tool only this. A hook has noted the session under it. */
  callId?: string;
}

/** All that decides which file holds a state. */
export interface Place {
  caller?: Caller;
  context: Pick<Context, "dataDir" | "projectDir">;
}

/** The first `defineState` call in a box sets this, so a plugin without state does not pay for it. */
export const places = globalThis as {
  __hostpackPlaces?: { run<T>(place: Place, work: () => T): T; getStore(): Place | undefined };
};

/** Runs a hook or tool so that its state is that of `place`, even while the process serves other sessions. */
export function runAt<T>(place: Place, work: () => T): T {
  return places.__hostpackPlaces ? places.__hostpackPlaces.run(place, work) : work();
}

/** `defineState`, given the function that reads the value, or changes it. */
export function stateWith<Value>(
  { name, scope }: StateDefinition<Value>,
  access: (change?: (value: Value) => Value) => Promise<Value>,
): State<Value> {
  return { name, scope, get: () => access(), update: (change) => access((value) => change(value)) };
}

/** JSON that reads back as the same value. `what` starts the error for a value that would not. */
export function toStrictJson(value: unknown, what: string): string {
  return JSON.stringify(value, function (this: Record<string, unknown>, key: string, written: unknown): unknown {
    const given = this[key];
    const type =
      typeof given === "number" && !Number.isFinite(given)
        ? String(given)
        : Object.prototype.toString.call(given).slice(8, -1);
    // An optional property that is left out reads back as undefined.
    if (
      /^(Object|Array|String|Number|Boolean|Null)$/.test(type) ||
      (given === undefined && key && !Array.isArray(this))
    )
      return written;
    throw new Error(`${what} must be JSON, and ${key ? `at "${key}" it has` : "it is"} ${type}.`);
  });
}
