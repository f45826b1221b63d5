import type { JsonObject } from "@hostpack/core";
import { type FoundHook, pruned, splitBlock } from "@hostpack/host-kit/read";
import { CLAUDE_BLOCKS } from "../blocks";

/** A word of a handler with `args`, in which only the host's own variables are filled in. */
function quoted(word: string): string {
  return `"${word.replace(/["`\\]|\$(?!\{CLAUDE_(?:PLUGIN_ROOT|PLUGIN_DATA|PROJECT_DIR)\})/g, "\\$&")}"`;
}

export function asScript({ type, command, args, matcher, value }: FoundHook): JsonObject | string {
  if (type !== "command" || command === undefined) return `only Claude Code runs a hook of the type ${type}`;
  const line = args ? [command, ...args].map(quoted).join(" ") : command;
  const setting = /\$\{user_config\.\w+\}/.exec(line)?.[0];
  if (setting) return `only Claude Code fills in ${setting}`;
  const [block] = splitBlock(CLAUDE_BLOCKS.hook, { matcher: matcher || undefined, ...value });
  return { command: line, onError: value.onFailure === "block" ? "deny" : undefined, claude: pruned(block) };
}
