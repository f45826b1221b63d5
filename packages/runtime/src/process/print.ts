import { writeAll } from "./sync-io";

/** As `util.format`, which plain words do not need. */
export function format(values: unknown[]): string {
  if (values.every((value) => typeof value === "string" && !value.includes("%"))) return values.join(" ");
  return (require("node:util") as typeof import("node:util")).format(...values);
}

/** Writes a line to stderr as it is. */
export function printUnredacted(line: string): void {
  try {
    writeAll(2, `${line}\n`);
  } catch {
    // A host that has closed stderr must not make the code that logs fail.
  }
}
