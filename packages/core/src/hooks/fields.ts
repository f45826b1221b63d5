import type { TranscriptEntry } from "../context";
import type { DecodedEvent } from "./codec";
import type { EventName } from "./events";
import type { FileChange, ToolCall } from "./tool-call";

/** What a hook can learn on every event. `transcript` is on its context. */
const COMMON_FIELDS = ["sessionId", "agent", "transcript"] as const;

/** What each event adds that a host could lack. `changes` is on its `tool`. */
const OWN_FIELDS = {
  SessionStart: ["source"],
  SessionEnd: ["reason"],
  UserPromptSubmit: [],
  PreToolUse: ["changes"],
  PermissionRequest: ["changes"],
  PostToolUse: ["changes", "output"],
  PostToolUseFailure: ["changes", "error"],
  Stop: ["continued", "lastMessage"],
  SubagentStart: [],
  SubagentStop: ["continued", "lastMessage"],
  PreCompact: ["trigger"],
  PostCompact: ["trigger"],
} as const satisfies Record<EventName, readonly string[]>;

export type HookField = (typeof COMMON_FIELDS)[number] | (typeof OWN_FIELDS)[EventName][number];

/** The fields that have a cell in the support grid. A host's own event has only the common ones. */
export function fieldsOf(event: string): HookField[] {
  return [...COMMON_FIELDS, ...(Object.hasOwn(OWN_FIELDS, event) ? OWN_FIELDS[event as EventName] : [])];
}

export type EditEvent = DecodedEvent & { tool: ToolCall<"edit"> };

/**
 * The fields that take too much code or time to decode for every hook. A host's runtime module exports a function of
 * that name for each in its `fieldReaders`. It ships in a file of its own, only for the hooks that use the field.
 * Each throws when it cannot tell.
 */
export interface FieldReaders {
  changes(event: EditEvent): FileChange[];
  transcript(event: DecodedEvent): TranscriptEntry[] | Promise<TranscriptEntry[]>;
  /** For a host that leaves it out of the payload. */
  lastMessage(event: DecodedEvent): string | undefined;
}

export type ReadField = keyof FieldReaders;
