import type { CommandSpec } from "./command";
import { COMMANDS } from "./command-list";

function columns(rows: readonly (readonly [string, string])[]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join("\n");
}

export function mainHelp(): string {
  const commands = Object.entries(COMMANDS).map(
    ([name, { positionals, summary }]) => [[name, ...positionals].join(" "), summary] as const,
  );
  return `hostpack builds one plugin for Claude Code, Codex and the Agent Plugins standard.

Usage: hostpack <command> [flags]

${columns(commands)}

Run hostpack <command> --help for its flags, or hostpack --version.
Exit codes: 0 success, 1 a problem in the plugin, 2 wrong usage.`;
}

export function commandHelp(name: string, { summary, positionals, flags }: CommandSpec): string {
  const rows = Object.entries(flags).map(
    ([flag, { value, choices, help }]) =>
      [`--${flag}${value ? ` ${value}` : ""}`, choices ? `${help}: ${choices.join(", ")}` : help] as const,
  );
  return `Usage: hostpack ${[name, ...positionals].join(" ")} [flags]\n\n${summary}.\n\n${columns(rows)}`;
}
