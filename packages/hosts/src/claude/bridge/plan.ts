import { isToolEvent, type JsonObject, TOOL_KINDS, type ToolKind } from "@hostpack/core";
import type { ScriptPlan } from "@hostpack/host-kit";
import { matches, namesOf } from "../dialect";
import { CLAUDE_TOOLS } from "../tool-names";
import { fits, readRule } from "./rule";
import { TRANSCRIPT_EVENTS } from "./transcript-events";

/** The names under which the bridge hands on a call of each kind. */
function bridgedNames(kind: ToolKind): string[] {
  const names: readonly string[] = Object(CLAUDE_TOOLS)[kind] ?? [];
  return names.filter((name) => !/^(PowerShell|Monitor|MultiEdit|NotebookEdit|Glob)$/.test(name)).flatMap(namesOf);
}

/** The kinds of call that a test of a tool's name can pass. `undefined` for all. */
function kindsPassing(
  pattern: string | undefined,
  test: (pattern: string, name: string) => boolean,
): ToolKind[] | undefined {
  if (!pattern || pattern === "*" || test(pattern, "AnyTool")) return undefined;
  // A pattern may pick an MCP tool by any piece of its name.
  const mayBeMcp = /mcp|__|\.[*+]/.test(pattern);
  return TOOL_KINDS.filter((kind) =>
    kind === "mcp" ? mayBeMcp : bridgedNames(kind).some((name) => test(pattern, name)),
  );
}

/** What another host must do for a script with these options in its `claude:` block. */
export function planScript(event: string, options: JsonObject): ScriptPlan {
  const { matcher, if: rule } = options as { matcher?: string; if?: string };
  const [matched, ruled] = [kindsPassing(matcher, matches), kindsPassing(rule && readRule(rule).tool, fits)];
  const kinds = matched && ruled ? matched.filter((kind) => ruled.includes(kind)) : (matched ?? ruled);
  return {
    kinds: isToolEvent(event) ? kinds : undefined,
    background: options.async === true && !options.asyncRewake,
    readsTranscript: TRANSCRIPT_EVENTS.includes(event),
    differs: options.asyncRewake
      ? "the host waits for it, since only Claude Code can wake the model later"
      : options.async
        ? "it runs in the background, and what it prints is dropped"
        : undefined,
  };
}
