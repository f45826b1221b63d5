import type { Hook, JsonObject } from "@hostpack/core";
import type { Packing } from "./packing";

export interface HookEntry {
  hook: Hook;
  /** Default: the hook's own event. */
  event?: string;
  matcher: string | undefined;
  handler: JsonObject;
}

/** Writes `{ hooks: { Event: [{ matcher, hooks: [handler] }] } }`, a format that Claude Code began and many hosts read. */
export function addClaudeStyleHooks(packing: Packing, path: string, entries: readonly HookEntry[]): void {
  const hooks: Record<string, JsonObject[]> = {};
  for (const { hook, event = hook.event, matcher, handler } of entries) {
    hooks[event] = [...(hooks[event] ?? []), packing.madeFrom([hook], { matcher, hooks: [handler] })];
  }
  if (entries.length) packing.addJson(path, { hooks });
}

/** For hosts that compare plain names exactly, and take anything else as an unanchored regular expression. */
export function anchoredMatcher(patterns: readonly string[] | undefined): string | undefined {
  const matcher = patterns?.join("|");
  return matcher && /[^\w|]/.test(matcher) ? `^(${matcher})$` : matcher;
}
