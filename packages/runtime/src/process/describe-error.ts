import { readFileSync } from "node:fs";
import { redact } from "./secrets";

/** Written beside a bundle: each row is a bundle's line and column, then the author's file and line, if it is theirs. */
type LineTable = [line: number, column: number, place?: string][];

function authorPlace(stack: string): string | undefined {
  for (const [, url, file = "", line, column] of stack.matchAll(
    /^ +at (?:async )?(?:.*? \()??(file:\/\/)?((?:\/|\w:).*)\.[cm]js:(\d+):(\d+)/gm,
  )) {
    try {
      const tablePath = `${file}.lines.json`;
      const table: LineTable = JSON.parse(readFileSync(url ? new URL(url + tablePath) : tablePath, "utf8"));
      const place = table.findLast((row) => (row[0] - Number(line) || row[1] - Number(column)) <= 0)?.[2];
      if (place) return place;
    } catch {
      // A frame outside the box has no table.
    }
  }
  return undefined;
}

/** One line for a failure, with the author's file and line in place of a minified stack. It never throws. */
export function describeError(thrown: unknown): string {
  try {
    const { name, message = thrown, stack } = Object(thrown) as Partial<Error>;
    // An expected failure speaks for itself.
    const place = name !== "ToolError" && authorPlace(String(stack));
    return redact(place ? `${message} (${place})` : String(message));
  } catch {
    return "an unprintable error";
  }
}
