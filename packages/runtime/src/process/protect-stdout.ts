import { keepPipesFromChildren, mapArguments } from "./children";

/** Sends to stderr whatever the author's code would write to stdout, which belongs to the host's protocol. */
export function protectStdout(startsProcesses?: boolean): void {
  Object.defineProperty(process, "stdout", { configurable: true, get: () => process.stderr });
  const writers = ["write", "writeSync", "writeFile", "writeFileSync", "appendFileSync"];
  mapArguments(require("node:fs"), writers, ([target, ...rest]) => [
    target === 1 || target === "/dev/stdout" ? 2 : target,
    ...rest,
  ]);
  PROCESSES: if (startsProcesses) keepPipesFromChildren();
}
