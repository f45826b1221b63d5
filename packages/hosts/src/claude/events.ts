import type { CommonEventFields, JsonObject, TextLike } from "@hostpack/core";

interface Task {
  task_id: string;
  task_subject: string;
  task_description?: string;
}

interface ModelSwitch {
  from_model: string;
  to_model: string;
  source: string;
}

type Unrecorded = Record<string, unknown>;

/**
 * The events that only Claude Code has, with their fields as 2.1.358 spells them. Those typed as a plain record fire
 * only in a terminal, so their payloads have not been recorded.
 * @example type Notice = ClaudeEventFields["Notification"];
 */
export interface ClaudeEventFields {
  Setup: { trigger: string };
  InstructionsLoaded: { file_path: string; memory_type: string; load_reason: string };
  UserPromptExpansion: {
    expansion_type: string;
    command_name: string;
    command_args: string;
    command_source: string;
    prompt: string;
  };
  PostToolBatch: {
    tool_calls: { tool_name: string; tool_input: unknown; tool_use_id: string; tool_response: unknown }[];
  };
  TaskCreated: Task;
  TaskCompleted: Task;
  MessageDisplay: { turn_id: string; message_id: string; index: number; final: boolean; delta: string };
  Notification: { message: string; notification_type: string };
  Elicitation: { mcp_server_name: string; message: string; mode: string; requested_schema?: JsonObject };
  ElicitationResult: { mcp_server_name: string; mode: string; action: string };
  PreModelSwitch: ModelSwitch;
  WorktreeCreate: { name: string };
  StopFailure: { error: string; last_assistant_message?: string };
  PostModelSwitch: Unrecorded;
  CwdChanged: Unrecorded;
  FileChanged: Unrecorded;
  PermissionDenied: Unrecorded;
  TeammateIdle: Unrecorded;
  ConfigChange: Unrecorded;
  DirectoryAdded: Unrecorded;
  WorktreeRemove: Unrecorded;
}

/**
 * An event that only Claude Code has. A hook on one needs `hosts: ["claude"]`.
 * @example const event: ClaudeEventName = "Notification";
 */
export type ClaudeEventName = keyof ClaudeEventFields;

/**
 * What `run` receives for an event that only Claude Code has.
 * @example function subject(event: ClaudeEvent<"TaskCreated">): string { return event.task_subject; }
 */
export type ClaudeEvent<Event extends ClaudeEventName> = { event: Event } & CommonEventFields &
  ClaudeEventFields[Event];

/**
 * The answer to such an event. `raw` goes to Claude Code as it is: JSON in its own format, or plain text.
 * @example const answer: ClaudeResult<"WorktreeCreate"> = { raw: "/work/trees/w1" };
 */
export type ClaudeResult<Event extends ClaudeEventName> =
  | { message?: TextLike; context?: Event extends "PostToolBatch" ? TextLike : never; raw?: never }
  | { raw: string | JsonObject; message?: never; context?: never };

export const CLAUDE_EVENTS = [
  "Setup",
  "InstructionsLoaded",
  "UserPromptExpansion",
  "PostToolBatch",
  "TaskCreated",
  "TaskCompleted",
  "MessageDisplay",
  "Notification",
  "Elicitation",
  "ElicitationResult",
  "PreModelSwitch",
  "WorktreeCreate",
  "StopFailure",
  "PostModelSwitch",
  "CwdChanged",
  "FileChanged",
  "PermissionDenied",
  "TeammateIdle",
  "ConfigChange",
  "DirectoryAdded",
  "WorktreeRemove",
] as const satisfies readonly ClaudeEventName[];
