type AnyFunction = (...values: unknown[]) => unknown;

function mapArguments(owner: object, names: string[], map: (value: unknown, index: number) => unknown): void {
  const functions = owner as Record<string, AnyFunction>;
  for (const name of names) {
    const original = functions[name] as AnyFunction;
    functions[name] = function (this: unknown, ...values: unknown[]): unknown {
      return original.apply(this, values.map(map));
    };
    // util.promisify finds its instructions on the function.
    Object.setPrototypeOf(functions[name], original);
  }
}

/** A child gets our stderr where it asked for our stdout, and nothing where it asked for our stdin. */
function withoutProtocolPipes(options: unknown): unknown {
  const stdio = (options as { stdio?: unknown } | undefined)?.stdio;
  const slots: unknown = stdio === "inherit" ? [0, 1, 2] : stdio;
  if (!Array.isArray(slots)) return options;
  const redirected = slots.map((slot: unknown, index) => {
    const descriptor = slot === "inherit" ? index : slot;
    return descriptor === 0 ? "ignore" : descriptor === 1 ? 2 : slot;
  });
  return { ...(options as object), stdio: redirected };
}

/** Sends to stderr whatever the author's code would write to stdout, which belongs to the host's protocol. */
export function protectStdout(startsProcesses?: boolean): void {
  Object.defineProperty(process, "stdout", { configurable: true, get: () => process.stderr });
  const writers = ["write", "writeSync", "writeFile", "writeFileSync", "appendFileSync"];
  mapArguments(require("node:fs"), writers, (value, index) =>
    !index && (value === 1 || value === "/dev/stdout") ? 2 : value,
  );
  if (startsProcesses) {
    const childProcess = require("node:child_process") as typeof import("node:child_process");
    mapArguments(childProcess, ["spawnSync", "execSync", "execFileSync"], withoutProtocolPipes);
    // Every asynchronous way to start a child ends in this method.
    mapArguments(childProcess.ChildProcess.prototype, ["spawn"], withoutProtocolPipes);
  }
}
