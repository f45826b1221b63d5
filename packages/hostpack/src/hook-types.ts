import type {
  CommandHook,
  EVENT_RESULTS,
  EventName,
  FAILURE_DECISIONS,
  HookContext,
  HookEvent,
  HookOptions,
  HookResult,
  ResultKey,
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

type ResultOf<Event extends AnyEventName, Results extends ResultKey> = Event extends EventName
  ? HookResult<Event> & (ResultKey extends Results ? unknown : { [Key in Exclude<ResultKey, Results>]?: never })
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

interface ResultsOption<Event extends AnyEventName, Results extends readonly ResultKey[]> {
  /** The results that `run` may return. Any other does not compile, and fails the hook. Default: the build guesses. */
  results?: Event extends EventName ? Results & readonly (typeof EVENT_RESULTS)[Event][number][] : never;
}

interface BackgroundHook<Event> {
  /** The host does not wait, and the work finishes even if the session ends. Its failures go to the log. */
  background: true;
  run(event: Event, context: HookContext): void | Promise<void>;
  resident?: boolean;
  onError?: "ignore";
  results?: never;
  repeat?: never;
  command?: never;
}

interface InForeground {
  background?: false;
}

/**
 * What `defineHook` takes.
 * @example const options: HookDefinition<"Stop"> = { event: "Stop", run: () => ({ keepGoing: "Run the tests." }) };
 */
export type HookDefinition<
  Event extends AnyEventName = AnyEventName,
  Tools extends readonly ToolSelector[] = readonly ToolSelector[],
  Results extends readonly ResultKey[] = readonly ResultKey[],
> = EventOptions<Event, Tools> &
  ResultsOption<NoInfer<Event>, Results> &
  HookOptions &
  Blocks<"hook"> &
  (
    | (RunHook<EventOf<NoInfer<Event>, KindsOf<NoInfer<Tools>>>, ResultOf<NoInfer<Event>, NoInfer<Results>[number]>> &
        InForeground)
    | BackgroundHook<EventOf<NoInfer<Event>, KindsOf<NoInfer<Tools>>>>
    | (CommandHook & InForeground)
  ) &
  (Event extends ClaudeEventName ? { hosts: readonly ["claude"] } : unknown);
