/** The log in a plugin's data folder, oldest file first. Each line is one `LogEntry` as JSON. */
export const LOG_FILES = ["hostpack.old.log", "hostpack.log"] as const;

export interface LogEntry {
  /** In ISO 8601. */
  time: string;
  /** `warning` is for what a host drops or cuts, `info` for `context.log`, and `debug` for HOSTPACK_DEBUG=1. */
  level: "error" | "warning" | "info" | "debug";
  plugin: string;
  /** Such as `hook guard`, `PreToolUse` or `server`. */
  source: string;
  text: string;
}
