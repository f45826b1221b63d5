import type { EditEvent, FileChange } from "@hostpack/core";
import { editedFile, replaceChange, writeChange } from "@hostpack/host-kit/runtime";

/** Each edit of Gemini CLI 0.72.0 is to one file. Afterwards it reports what the file held. */
export function changes(event: EditEvent): FileChange[] {
  const { name, input } = event.tool;
  const path = editedFile(event);
  const original = Object(Object(event.raw.tool_response).returnDisplay).originalContent || undefined;
  if (name === "write_file") return [writeChange(event, path, input.content, original)];
  // A replacement of nothing makes the file.
  if (input.old_string === "") return [writeChange(event, path, input.new_string, original)];
  return [replaceChange(path, [[input.old_string, input.new_string]])];
}
