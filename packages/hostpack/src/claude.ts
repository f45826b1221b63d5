export type { ClaudeBlocks } from "@hostpack/hosts/claude/block-types";
export type { ClaudeEvent, ClaudeEventFields, ClaudeEventName, ClaudeResult } from "@hostpack/hosts/claude/events";
