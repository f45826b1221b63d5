import { setTimeout } from "node:timers/promises";
import type { DecodedEvent, Payload, TranscriptEntry } from "@hostpack/core";
import {
  findLastRecord,
  messageText,
  optionalText,
  readTranscript,
  transcriptEntry,
  waitFor,
} from "@hostpack/host-kit/runtime";

/** 2.1.358 saves what has happened every 100 ms. */
const SAVE_DELAY_MS = 200;
const LAST_MESSAGE_PATIENCE_MS = 2000;
/** It files these notices of its own as the user's messages. */
const NOTICE = /^<(task-notification|local-command-\w+)>/;

function entriesOf({ type, message, isMeta, isSidechain, isCompactSummary }: Payload): TranscriptEntry[] {
  if ((type !== "user" && type !== "assistant") || isMeta || isSidechain || isCompactSummary) return [];
  const { content } = Object(message);
  const results = [content].flat().filter((block) => block?.type === "tool_result");
  return [
    ...results.flatMap((block) => transcriptEntry("tool", block.content)),
    ...transcriptEntry(type, content).filter(({ text }) => type === "assistant" || !NOTICE.test(text)),
  ];
}

function endsWith(file: string, lastMessage: string): boolean {
  const last = findLastRecord(file, ({ type }) => type === "assistant");
  const text = messageText(Object(last?.message).content).trim();
  return !!text && lastMessage.trim().endsWith(text);
}

export async function transcript(event: DecodedEvent): Promise<TranscriptEntry[]> {
  const file = optionalText(event.raw.transcript_path);
  const lastMessage = event.event === "Stop" && optionalText(event.lastMessage);
  if (file && lastMessage) waitFor(LAST_MESSAGE_PATIENCE_MS, () => endsWith(file, lastMessage));
  else await setTimeout(SAVE_DELAY_MS);
  return readTranscript(event, file, entriesOf);
}
