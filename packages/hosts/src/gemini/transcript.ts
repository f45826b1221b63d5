import { existsSync, readFileSync } from "node:fs";
import type { DecodedEvent, Payload, TranscriptEntry } from "@hostpack/core";
import { findLastRecord, optionalText, readTranscript, transcriptEntry } from "@hostpack/host-kit/runtime";
import { GEMINI_TOOLS } from "./tool-names";
import { asTyped, unwrapped } from "./wrappers";

/** What the host says in the model's name after the summary of a compaction. */
const AFTER_SUMMARY = "Got it. Thanks for the additional context!";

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

/**
 * Gemini CLI 0.72.0 writes a message again whenever it changes, and notes where the user rewound to. A compaction
 * writes its summary, then copies of the messages that it keeps, then a patch.
 */
export function transcript(event: DecodedEvent): TranscriptEntry[] {
  const messages = new Map<unknown, TranscriptEntry[]>();
  let isCompacting = false;
  readTranscript(event, optionalText(event.raw.transcript_path), (record) => {
    if (record.type === "gemini" && Object(record.content)[0]?.text === AFTER_SUMMARY) {
      messages.set([...messages.keys()].at(-1), []);
      isCompacting = true;
    } else if (!record.id) isCompacting = false;
    if (record.id) messages.set(record.id, isCompacting ? [] : entriesOf(record));
    const ids = record.$rewindTo ? [...messages.keys()] : [];
    for (const id of ids.slice(Math.max(0, ids.indexOf(record.$rewindTo)))) messages.delete(id);
    return [];
  });
  return [...messages.values()].flat();
}

/** The main agent's calls are recorded before they run. A subagent's are in another file. */
function latestCalls(file: unknown): Payload[] {
  return Object(findLastRecord(optionalText(file) ?? "", (record) => !!record.toolCalls)).toolCalls ?? [];
}

const startsAgent = ({ name }: Payload): boolean => name === GEMINI_TOOLS.agent[0];

/** The kind of subagent that is at work, as long as the main agent has started only one kind. */
export function workingAgent({ transcript_path: file }: Payload): string | undefined {
  const started = latestCalls(file)
    .filter(startsAgent)
    .map(({ args }) => Object(args).agent_name);
  return new Set(started).size === 1 ? optionalText(started[0]) : undefined;
}

/**
 * A name for the context that a call's result goes into: a subagent's, or the main agent's since its last compaction.
 * The host tells a hook of neither. Subagents that run at once share a name, so this is no basis for a guard.
 */
export function contextOf({ transcript_path: file, tool_name: tool }: Payload): string {
  const calls = latestCalls(file);
  const started = calls.some(({ name }) => name === tool) ? undefined : calls.find(startsAgent);
  if (started) return String(started.id);
  return `main ${existsSync(String(file)) ? readFileSync(String(file)).lastIndexOf(AFTER_SUMMARY) : -1}`;
}
