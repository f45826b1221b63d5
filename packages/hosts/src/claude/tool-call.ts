import { isAbsolute } from "node:path";
import type { HookFacts, Payload, ToolCall } from "@hostpack/core";
import {
  absolutePaths,
  describeCall,
  kindOf,
  mcpCall,
  optionalText,
  searchCall,
  withHome,
} from "@hostpack/host-kit/runtime";
import { cursorMcpCall, GUEST_TOOLS } from "./guests";
import { CLAUDE_OTHER_TOOLS, CLAUDE_TOOLS } from "./tool-names";

/** 2.1.358 does this to every path, though for a search only after the hooks have seen it. */
function asClaudeReads(path: string): string {
  return withHome(path.trim());
}

/** 2.1.358 splits Grep's glob at blanks, and at commas outside braces. Here the parts become one glob again. */
function oneGlob(glob: string): string | undefined {
  const parts = glob
    .split(/\s+/)
    .flatMap((part) => (part.includes("{") && part.includes("}") ? part : part.split(",")));
  // Beside others, an exclusion only narrows the search.
  const picked = parts.filter((part) => part && (parts.length === 1 || !part.startsWith("!")));
  return picked.length > 1 ? `{${picked.join(",")}}` : picked[0];
}

function search(name: string, input: Payload, cwd: string): ToolCall {
  const pattern = optionalText(input.pattern) ?? "";
  // An absolute pattern takes Glob there, whatever its `path`.
  const start = name === "Glob" && isAbsolute(pattern) && pattern.replace(/[^\\/]*[*?[{].*/s, "");
  const call = searchCall(name, input, cwd, start ? [start] : [input.path, input.file_path], asClaudeReads);
  return { ...call, glob: call.glob && oneGlob(call.glob) };
}

export function toolCall(facts: HookFacts, name: string, input: Payload, cwd: string): ToolCall {
  // Monitor can also watch a socket, and then runs nothing.
  const kind =
    name === "Monitor" && !input.command ? "other" : (kindOf(CLAUDE_TOOLS, name) ?? kindOf(GUEST_TOOLS, name));
  if (kind === "search") return search(name, input, cwd);
  if (kind === "edit" || kind === "read") {
    return { kind, name, input, paths: absolutePaths(cwd, [input.file_path, input.notebook_path], asClaudeReads) };
  }
  if (kind) return describeCall(kind, name, input);
  return (
    mcpCall(facts, name, input, /^mcp__(?:plugin_[^_]+_)?(.+?)__(.+)/s) ??
    // Droid 0.215.0's spelling.
    mcpCall(facts, name, input, /^(.+?)___(.+)/s) ??
    cursorMcpCall(facts, name, input) ??
    describeCall(kind, name, input)
  );
}

/** Claude Code's other tools count, since a host that takes a matcher for an unanchored pattern selects TodoWrite for Write. */
export function knows(tool: ToolCall): boolean {
  if (tool.kind === "mcp") return tool.server !== "";
  return tool.kind !== "other" || tool.name === "Monitor" || CLAUDE_OTHER_TOOLS.split(/\s/).includes(tool.name);
}
