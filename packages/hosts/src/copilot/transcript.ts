import type { DecodedEvent, Payload, TranscriptEntry } from "@hostpack/core";
import { findLastRecord, optionalText, readTranscript, transcriptEntry, waitFor } from "@hostpack/host-kit/runtime";
import { SAVE_PATIENCE_MS, sessionsFolder } from "./session";

/** Before a tool call, the start of the hook can be on record from a moment before the time in its payload. */
const TOOL_PATIENCE_MS = 500;

function timeOf({ timestamp }: Payload): number {
  return new Date(timestamp as string | number).getTime();
}

/** 1.0.102 records the start of each hook, so the file is up to date when it has an event as late as this one. */
function savedFile(event: DecodedEvent): { file: string; isCurrent: boolean } {
  const file = optionalText(event.raw.transcript_path) ?? `${sessionsFolder()}/${event.sessionId}/events.jsonl`;
  const isSaved = (): boolean => timeOf(findLastRecord(file, () => true) ?? {}) >= timeOf(event.raw);
  return { file, isCurrent: !!waitFor(event.tool ? TOOL_PATIENCE_MS : SAVE_PATIENCE_MS, isSaved) };
}

function entriesOf({ type, data, agentId }: Payload): TranscriptEntry[] {
  const { content, result, error } = Object(data);
  if (agentId) return [];
  if (type === "tool.execution_complete") return transcriptEntry("tool", result?.content ?? error?.message);
  if (type === "user.message") return transcriptEntry("user", content);
  return type === "assistant.message" ? transcriptEntry("assistant", content) : [];
}

export function transcript(event: DecodedEvent): TranscriptEntry[] {
  return readTranscript(event, savedFile(event).file, entriesOf);
}

/** A subagent's is in the payload. Better nothing than the words of an earlier turn, or of a later one. */
export function lastMessage(event: DecodedEvent): string | undefined {
  if (event.agent) return undefined;
  const { file, isCurrent } = savedFile(event);
  const isAnswer = (record: Payload): boolean =>
    record.type === "assistant.message" && !record.agentId && timeOf(record) <= timeOf(event.raw);
  return isCurrent ? entriesOf(findLastRecord(file, isAnswer) ?? {})[0]?.text : undefined;
}
