import type { DecodedEvent, Payload, TranscriptEntry } from "@hostpack/core";
import { findLastRecord, optionalText, readTranscript, transcriptEntry } from "@hostpack/host-kit/runtime";
import { GEMINI_TOOLS } from "./tool-names";
import { asTyped, unwrapped } from "./wrappers";

function entriesOf({ type, content }: Payload): TranscriptEntry[] {
  if (type === "gemini") return transcriptEntry("assistant", content);
  if (type !== "user") return [];
  return [content].flat().flatMap((part) => {
    const { text = part, functionResponse } = Object(part);
    const { output, error } = Object(functionResponse?.response);
    if (functionResponse) return transcriptEntry("tool", unwrapped(optionalText(error ?? output) ?? ""));
    const typed = asTyped(optionalText(text) ?? "");
    return /^<(session|hook)_context>/.test(typed) ? [] : transcriptEntry("user", typed);
  });
}

/** Gemini CLI 0.72.0 writes a message again whenever it changes, and notes where the user rewound to. */
export function transcript(event: DecodedEvent): TranscriptEntry[] {
  const messages = new Map<unknown, TranscriptEntry[]>();
  readTranscript(event, optionalText(event.raw.transcript_path), (record) => {
    if (record.id) messages.set(record.id, entriesOf(record));
    const ids = record.$rewindTo ? [...messages.keys()] : [];
    for (const id of ids.slice(Math.max(0, ids.indexOf(record.$rewindTo)))) messages.delete(id);
    return [];
  });
  return [...messages.values()].flat();
}

/** The kind of subagent that is at work, as long as the main agent has started only one kind. */
export function workingAgent({ transcript_path: file }: Payload): string | undefined {
  const calls: Payload[] =
    Object(findLastRecord(optionalText(file) ?? "", (record) => !!record.toolCalls)).toolCalls ?? [];
  const started = calls.filter(({ name }) => name === GEMINI_TOOLS.agent[0]).map(({ args }) => Object(args).agent_name);
  return new Set(started).size === 1 ? optionalText(started[0]) : undefined;
}
