/** The events on which a script's `transcript_path` holds the conversation. To read it for each call of a tool would be slow. */
export const TRANSCRIPT_EVENTS: readonly string[] = ["Stop", "SubagentStop", "PreCompact", "SessionEnd"];
