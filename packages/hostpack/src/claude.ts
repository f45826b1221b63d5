export type { ClaudeBlocks, ClaudeEvent, ClaudeEventFields, ClaudeEventName, ClaudeResult } from "@hostpack/hosts";
