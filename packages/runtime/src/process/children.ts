type AnyFunction = (...values: unknown[]) => unknown;
type ChildOptions = { stdio?: unknown; detached?: boolean; timeout?: number };

const BLOCKING = ["spawnSync", "execSync", "execFileSync"];

function childProcess(): typeof import("node:child_process") {
  return require("node:child_process");
}

export function mapArguments(owner: object, names: string[], map: (values: unknown[]) => unknown[]): void {
  const functions = owner as Record<string, AnyFunction>;
  for (const name of names) {
    const original = functions[name] as AnyFunction;
    functions[name] = function (this: unknown, ...values: unknown[]): unknown {
      return original.apply(this, map(values));
    };
    // util.promisify finds its instructions on the function.
    Object.setPrototypeOf(functions[name], original);
  }
}

function withoutProtocolPipes(options: unknown): unknown {
  const { stdio, detached } = Object(options) as ChildOptions;
  const slots: unknown = stdio === "inherit" ? [0, 1, 2] : stdio;
  if (!Array.isArray(slots)) return options;
  const redirected = slots.map((slot: unknown, index) => {
    const descriptor = slot === "inherit" ? index : (Object(slot).fd ?? slot);
    if (descriptor !== 0 && descriptor !== 1 && descriptor !== 2) return slot;
    // A host may wait until every holder of our pipes has ended.
    return descriptor === 0 || detached ? "ignore" : 2;
  });
  return { ...(options as object), stdio: redirected };
}

/** A child gets our stderr where it asked for our stdout, and nothing where it asked for our stdin or is detached. */
export function keepPipesFromChildren(): void {
  const redirect = (values: unknown[]): unknown[] => values.map(withoutProtocolPipes);
  mapArguments(childProcess(), BLOCKING, redirect);
  // Every asynchronous way to start a child ends in this method.
  mapArguments(childProcess().ChildProcess.prototype, ["spawn"], redirect);
}

/** Nothing can interrupt a thread that waits for a child, so the child is ended when the time is up. */
export function limitWaitsForChildren(millisecondsLeft: () => number): void {
  mapArguments(childProcess(), BLOCKING, ([command, ...rest]) => {
    const args = rest.filter(Array.isArray);
    const options = rest.find((value) => value && !Array.isArray(value)) as ChildOptions | undefined;
    const timeout = Math.max(0, Math.ceil(millisecondsLeft())) + 10;
    const endsSooner = options?.timeout && options.timeout < timeout;
    return [command, ...args, endsSooner ? options : { ...options, timeout, killSignal: "SIGKILL" }];
  });
}
