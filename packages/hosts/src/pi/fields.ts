import type { DecodedEvent, EditEvent, FileChange, Payload, TranscriptEntry } from "@hostpack/core";
import {
  editedFile,
  optionalText,
  readTranscript,
  replaceChange,
  transcriptEntry,
  unreadable,
  writeChange,
} from "@hostpack/host-kit/runtime";

const ROLES = new Map<unknown, TranscriptEntry["role"]>([
  ["user", "user"],
  ["assistant", "assistant"],
  ["toolResult", "tool"],
]);

/** Pi 1.10.0 turns every form of an edit into `edits` before a hook sees it. */
export function changes(event: EditEvent): FileChange[] {
  const { name, input } = event.tool;
  const path = editedFile(event);
  if (name === "write") return [writeChange(event, path, input.content)];
  const edits = Array.isArray(input.edits) ? input.edits : unreadable("edits");
  return [
    replaceChange(
      path,
      edits.map((edit) => [edit?.oldText, edit?.newText]),
    ),
  ];
}

/** A session's file is a tree, with the branches that the user has left. The conversation is the way to its leaf. */
export function transcript(event: DecodedEvent): TranscriptEntry[] {
  const records = new Map<unknown, Payload>();
  readTranscript(event, optionalText(event.raw.transcript_path), (record) => {
    records.set(record.id, record);
    return [];
  });
  const entries: TranscriptEntry[] = [];
  for (let record = records.get(event.raw.leaf_id); record; record = records.get(record.parentId)) {
    records.delete(record.id);
    const { role, content } = Object(record.message);
    const known = ROLES.get(role);
    if (known) entries.push(...transcriptEntry(known, content));
  }
  return entries.reverse();
}
