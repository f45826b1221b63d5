import type { HookToolCall, ToolKind } from "./tool-call";

/**
 * The subagent in which an event happened.
 * @example run: ({ agent }) => (agent ? { deny: `${agent.type} may not do this.` } : undefined)
 */
export interface Subagent {
  id: string;
  type: string;
}

export interface CommonEventFields {
  /** The user's session, inside a subagent too. */
  sessionId: string;
  /** The folder against which the host resolves relative paths right now. */
  cwd: string;
  /** Present inside a subagent, `undefined` in the main conversation. */
  agent: Subagent | undefined;
  /** The host's own payload. */
  raw: Record<string, unknown>;
}

interface Stopping {
  /** True when a hook has already kept this turn going. */
  continued: boolean;
  /** The agent's last words; `undefined` when it said nothing. */
  lastMessage: string | undefined;
}

/** Each event that several hosts have, with the fields that it adds. */
export interface SharedEventFields<Kind extends ToolKind = ToolKind> {
  SessionStart: { source: "startup" | "resume" | "clear" | "compact" };
  SessionEnd: { reason: string };
  UserPromptSubmit: { prompt: string };
  PreToolUse: { tool: HookToolCall<Kind> };
  PermissionRequest: { tool: HookToolCall<Kind> };
  PostToolUse: { tool: HookToolCall<Kind>; output: string };
  PostToolUseFailure: { tool: HookToolCall<Kind>; error: string };
  Stop: Stopping;
  SubagentStart: { agent: Subagent };
  SubagentStop: Stopping & { agent: Subagent };
  PreCompact: { trigger: "manual" | "auto" };
  PostCompact: { trigger: "manual" | "auto" };
}

/**
 * An event that several hosts have.
 * @example const event: EventName = "PreToolUse";
 */
export type EventName = keyof SharedEventFields;

export const TOOL_EVENTS = ["PreToolUse", "PermissionRequest", "PostToolUse", "PostToolUseFailure"] as const;
export type ToolEventName = (typeof TOOL_EVENTS)[number];

export function isToolEvent(event: string): event is ToolEventName {
  return (TOOL_EVENTS as readonly string[]).includes(event);
}

/**
 * What a hook's `run` receives.
 * @example function isForced({ tool }: HookEvent<"PreToolUse", "shell">) { return tool.command.includes("--force"); }
 */
export type HookEvent<Event extends EventName = EventName, Kind extends ToolKind = ToolKind> = {
  [E in Event]: { event: E } & CommonEventFields & SharedEventFields<Kind>[E];
}[Event];
