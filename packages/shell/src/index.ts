import { Reading } from "./reading";
import { startScope } from "./scope";
import type { DetailedShell, ParsedShell, ShellStart } from "./types";
import { readLine } from "./walk";

export { UNKNOWN } from "./reading";
export type * from "./types";

/**
 * Reads a command line into the commands that it may run: in lists, pipes, subshells, functions and substitutions, and
 * behind `env`, `sudo`, `xargs`, `eval` or `sh -c`. It runs nothing and reads no file. A line that it cannot read gives
 * the commands that it did find, and `certain: false`.
 * @example const pushes = parseShell(tool.command).commands.some(({ name, args }) => name === "git" && args[0] === "push");
 */
export function parseShell(line: string): ParsedShell;
/**
 * Given where the line starts, it also follows `cd`, lists the redirections, and says which parts are unknown.
 * @example const { commands, redirections, doubts } = parseShell(tool.command, { cwd, env: { HOME: os.homedir() } });
 */
export function parseShell(line: string, start: ShellStart): DetailedShell;
export function parseShell(line: string, start?: ShellStart): ParsedShell | DetailedShell {
  if (typeof line !== "string") throw new TypeError("parseShell takes a command line, such as tool.command.");
  const reading = new Reading();
  // `lines.map(parseShell)` passes an index.
  const given = typeof start === "object" ? start : undefined;
  readLine(reading, line, startScope(given));
  const { commands, redirections, loops, doubts, certain } = reading;
  if (given) return { commands, redirections, loops, doubts: [...doubts], certain };
  return { commands: commands.map(({ name, args }) => ({ name, args })), certain };
}
