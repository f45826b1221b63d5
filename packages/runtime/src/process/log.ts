import { appendFileSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Context, LOG_FILES, type LogEntry, type Running, shared } from "@hostpack/core";
import { format, printUnredacted } from "./print";
import { ensureDataDir } from "./running";
import { redact } from "./secrets";

const MAX_FILE_BYTES = 262_144;
const MAX_ENTRY_LENGTH = 8000;

/** Adds to the log in the data folder, since a host that runs without a terminal shows stderr nowhere. */
export function record(level: LogEntry["level"], source: string, said: string): void {
  try {
    const running = shared.__hostpack as Running;
    const whole = redact(said);
    const rest = whole.length - MAX_ENTRY_LENGTH;
    const text = rest > 0 ? `${whole.slice(0, MAX_ENTRY_LENGTH)}... and ${rest} more characters` : whole;
    const entry: LogEntry = { time: new Date().toISOString(), level, plugin: running.plugin, source, text };
    const folder = ensureDataDir(running);
    const file = join(folder, LOG_FILES[1]);
    appendFileSync(file, `${JSON.stringify(entry)}\n`, { mode: 0o600 });
    if (statSync(file).size > MAX_FILE_BYTES) renameSync(file, join(folder, LOG_FILES[0]));
  } catch {
    // A full or read-only disk must not change an answer.
  }
}

/** Writes a line to stderr alone. */
export function printLine(line: string): void {
  printUnredacted(redact(line));
}

/** Makes a function that writes to both stderr and the log. */
export function logger(level: LogEntry["level"], source: string): Context["log"] {
  return (...values) => {
    const line = format(values);
    printLine(line);
    record(level, source, line);
  };
}
