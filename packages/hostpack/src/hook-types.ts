import type {
  CommandHook,
  EventName,
  FAILURE_DECISIONS,
  HookEvent,
  HookOptions,
  HookResult,
  RunHook,
  ToolEventName,
  ToolKind,
  ToolSelector,
} from "@hostpack/core";
import type { Blocks, ClaudeEvent, ClaudeEventName, ClaudeResult } from "@hostpack/hosts";

export type AnyEventName = EventName | ClaudeEventName;

/** The kinds of call that a `tools` list lets through. */
export type KindsOf<Tools extends readonly ToolSelector[]> = Tools[number] extends infer Selector
  ? Selector extends ToolKind
    ? Selector
    : "mcp"
  : never;

type EventOf<Event extends AnyEventName, Kind extends ToolKind> = Event extends EventName
  ? HookEvent<Event, Kind>
  : ClaudeEvent<Event & ClaudeEventName>;

type ResultOf<Event extends AnyEventName> = Event extends EventName
  ? HookResult<Event>
  : ClaudeResult<Event & ClaudeEventName>;

interface EventOptions<Event extends AnyEventName, Tools extends readonly ToolSelector[]> {
  event: Event;
  /** The calls that the hook sees, which narrows `tool` too. Default: all. */
  tools?: Event extends ToolEventName ? Tools : never;
  /** What a crash or a timeout means. Default: `"deny"` on PreToolUse and PermissionRequest, else `"ignore"`. */
  onError?: Event extends keyof typeof FAILURE_DECISIONS ? "deny" | "ignore" : "ignore";
  /** Honour `keepGoing` even when the turn has been kept going once already. */
  repeat?: Event extends "Stop" | "SubagentStop" ? boolean : never;
}

/**
 * What `defineHook` takes.
 * @example const options: HookDefinition<"Stop"> = { event: "Stop", run: () => ({ keepGoing: "Run the tests." }) };
 */
export type HookDefinition<
  Event extends AnyEventName = AnyEventName,
  Tools extends readonly ToolSelector[] = readonly ToolSelector[],
> = EventOptions<Event, Tools> &
  HookOptions &
  Blocks<"hook"> &
  (RunHook<EventOf<NoInfer<Event>, KindsOf<NoInfer<Tools>>>, ResultOf<NoInfer<Event>>> | CommandHook) &
  (Event extends ClaudeEventName ? { hosts: readonly ["claude"] } : unknown);
