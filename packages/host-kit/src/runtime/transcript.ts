import { closeSync, existsSync, fstatSync, openSync, readFileSync, readSync } from "node:fs";
import { type DecodedEvent, isObject, type Payload, type TranscriptEntry } from "@hostpack/core";
import { optionalText } from "./decode";

// What a host's `transcript` reader is made of, where the host keeps a JSON object on each line of a file.

const LINE_END = 10;
const CHUNK_BYTES = 65_536;

/** Nothing for a line that the host has not finished, or never did. */
function recordOf(line: Buffer): Payload | undefined {
  try {
    const record: unknown = JSON.parse(line.toString().trimStart());
    return isObject(record) ? record : undefined;
  } catch {
    return undefined;
  }
}

/** The text of a message: itself, or that of its blocks. */
export function messageText(content: unknown): string {
  if (!Array.isArray(content)) return optionalText(content) ?? "";
  return content.flatMap((block) => optionalText(block?.text) ?? []).join("\n");
}

/** Leaves out a message with no text, such as one that only calls a tool. A tool's result stays even when it is empty. */
export function transcriptEntry(role: TranscriptEntry["role"], content: unknown): TranscriptEntry[] {
  const text = messageText(content);
  return text || role === "tool" ? [{ role, text }] : [];
}

/** A file that is missing is an empty conversation only as long as the host may not have begun it. */
export function readTranscript(
  { event }: DecodedEvent,
  file: string | undefined,
  entriesOf: (record: Payload) => TranscriptEntry[],
): TranscriptEntry[] {
  if (!file || !existsSync(file)) {
    if (file && (event === "SessionStart" || event === "UserPromptSubmit")) return [];
    throw new Error(`the host keeps no transcript of this session${file ? ` at ${file}` : ""}`);
  }
  // As bytes, since a long session is more than one string can hold.
  const bytes = readFileSync(file);
  const entries: TranscriptEntry[] = [];
  for (let start = 0, end = 0; start < bytes.length; start = end + 1) {
    end = bytes.indexOf(LINE_END, start);
    if (end < 0) end = bytes.length;
    const record = recordOf(bytes.subarray(start, end));
    if (record) entries.push(...entriesOf(record));
  }
  return entries;
}

/** The last record that `matches`. It reads from the end of the file, and no further than it must. */
export function findLastRecord(file: string, matches: (record: Payload) => boolean): Payload | undefined {
  if (!existsSync(file)) return undefined;
  const descriptor = openSync(file, "r");
  try {
    let rest = Buffer.alloc(0);
    for (let position = fstatSync(descriptor).size; position > 0 || rest.length; ) {
      const end = rest.lastIndexOf(LINE_END);
      if (end < 0 && position > 0) {
        const chunk = Buffer.alloc(Math.min(position, Math.max(CHUNK_BYTES, rest.length)));
        position -= chunk.length;
        readSync(descriptor, chunk, 0, chunk.length, position);
        rest = Buffer.concat([chunk, rest]);
        continue;
      }
      const record = recordOf(rest.subarray(end + 1));
      if (record && matches(record)) return record;
      rest = rest.subarray(0, Math.max(0, end));
    }
    return undefined;
  } finally {
    closeSync(descriptor);
  }
}

/** For a host that writes its record a moment after it starts a hook: asks until there is an answer or the time is up. */
export function waitFor<T>(milliseconds: number, answer: () => T | undefined | false): T | undefined {
  for (const end = Date.now() + milliseconds; ; Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20)) {
    const found = answer();
    if (found || Date.now() >= end) return found || undefined;
  }
}
