import type { BoxFacts } from "@hostpack/core";
import { describeError } from "./process/describe-error";
import { printLine } from "./process/log";
import { startRunning } from "./process/running";

/** Runs before a bin or a skill's script. The model's shell starts those, so no host has told them anything. */
export function prepareScript(facts: BoxFacts, folder: string): void {
  startRunning(facts, folder, () => undefined);
  // Node would print the whole minified line.
  process.on("uncaughtException", (thrown) => {
    if (process.listenerCount("uncaughtException") > 1) return;
    printLine(`Error: ${describeError(thrown)}`);
    process.exit(1);
  });
}
