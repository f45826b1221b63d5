import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { LOG_FILES, type LogEntry } from "@hostpack/core";
import { ENTRY_MODULE } from "../layout";
import { type Box, dataFolder } from "./contents";

/** Adds to the log that `hostpack logs` shows. Version 2 gives a plugin no log, and drops what it prints. */
export function logFailure(box: Box, thrown: unknown): void {
  const text = String(Object(thrown).message ?? thrown);
  const entry: LogEntry = {
    time: new Date().toISOString(),
    level: "error",
    plugin: box.plugin,
    source: ENTRY_MODULE,
    text,
  };
  try {
    mkdirSync(dataFolder(box), { recursive: true });
    appendFileSync(join(dataFolder(box), LOG_FILES[1]), `${JSON.stringify(entry)}\n`, { mode: 0o600 });
  } catch {
    // A full or read-only disk must not stop the plugin.
  }
}
