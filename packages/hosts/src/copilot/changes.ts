import { resolve } from "node:path";
import type { EditEvent, FileChange, Payload } from "@hostpack/core";
import {
  editedFile,
  markedLines,
  optionalText,
  patchChanges,
  replaceChange,
  unreadable,
  writeChange,
} from "@hostpack/host-kit/runtime";

/** In 1.0.102 a lone CR ends a line of a patch too. */
export function patchIn(input: Payload): string {
  return optionalText(input.command)?.replace(/\r\n?/g, "\n") ?? "";
}

/** 1.0.102 heads a diff with `a` and `b` before the absolute paths, and `/dev/null` for a side that has no file. */
function diffChange(path: string, diff: string): FileChange {
  const [head, old, next] = /^--- a(.+)\n\+\+\+ b(.+)$/m.exec(diff) ?? unreadable("diff");
  const lines = diff.slice(diff.indexOf(head) + head.length).split("\n");
  const change = { path, added: markedLines(lines, "+").join("\n"), removed: markedLines(lines, "-").join("\n") };
  if (old === "/dev/null") return { ...change, op: "add" };
  if (next === "/dev/null") return { ...change, op: "delete" };
  if (old === next) return { ...change, op: "update" };
  return { ...change, op: "move", from: resolve(path, String(old).replace(/^\/(?=[a-z]:)/i, "")) };
}

/** Several tools arrive as Edit, and each ignores the fields of the others. So every field that holds text counts. */
export function changes(event: EditEvent): FileChange[] {
  const { input } = event.tool;
  const path = editedFile(event);
  // PermissionRequest comes once for each file, and describes every edit so.
  if (event.event === "PermissionRequest") return [diffChange(path, optionalText(input.diff) ?? "")];
  const { file_text: content, old_str: old } = input;
  const inserted = [input.new_str, input.insert_text].filter((text) => text != null);
  const edits = inserted.map((text, index) => [index ? "" : (old ?? ""), text] as const);
  if (old != null && !edits.length) edits.push([old, ""]);
  const found = [
    ...patchChanges(event, patchIn(input)),
    ...(content == null ? [] : [writeChange(event, path, content)]),
    ...(edits.length ? [replaceChange(path, edits)] : []),
  ];
  return found.length ? found : unreadable("edit");
}
