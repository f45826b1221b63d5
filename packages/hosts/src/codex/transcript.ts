import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { DecodedEvent, Payload, TranscriptEntry } from "@hostpack/core";
import { optionalText, readTranscript, transcriptEntry } from "@hostpack/host-kit/runtime";

/** In 0.177.3 the messages to and from the model include Codex's own, so these come from what it shows the user. */
function entriesOf({ payload }: Payload): TranscriptEntry[] {
  const { type, item, output, message } = Object(payload);
  if (type === "function_call_output" || type === "custom_tool_call_output") return transcriptEntry("tool", output);
  // A session that an older version began has the second spelling.
  const shown = type === "item_completed" ? item?.type : type;
  if (shown === "UserMessage" || shown === "user_message") return transcriptEntry("user", item?.content ?? message);
  if (shown === "AgentMessage" || shown === "agent_message")
    return transcriptEntry("assistant", item?.content ?? message);
  return [];
}

/** Inside a subagent 0.177.3 names that agent's own file. Each is `sessions/<year>/<month>/<day>/<time>-<id>.jsonl`. */
function usersFile({ raw, agent, sessionId }: DecodedEvent): string | undefined {
  const named = optionalText(raw.transcript_path);
  const isUsers = (file: string): boolean => file.endsWith(`${sessionId}.jsonl`);
  if (!named || !agent || isUsers(named)) return named;
  const findIn = (folder: string): string | undefined => {
    const found = readdirSync(folder, { recursive: true, encoding: "utf8" }).find(isUsers);
    return found && join(folder, found);
  };
  return findIn(dirname(named)) ?? findIn(join(named, "../../../.."));
}

export function transcript(event: DecodedEvent): TranscriptEntry[] {
  return readTranscript(event, usersFile(event), entriesOf);
}
