import type { EditEvent, FileChange, Payload } from "@hostpack/core";
import {
  deleteChange,
  editedFile,
  optionalText,
  replaceChange,
  textBefore,
  writeChange,
} from "@hostpack/host-kit/runtime";

/** 2.1.358 finds a cell by its id, or else by `cell-<index>`. */
function cellSource(notebook: string | undefined, id: unknown): string {
  const cells: Payload[] = notebook ? JSON.parse(notebook).cells : [];
  const cell = cells.find((each) => each.id === id) ?? cells[Number(/^cell-(\d+)$/.exec(String(id))?.[1])];
  return [cell?.source ?? ""].flat().join("");
}

function changeOf(event: EditEvent): FileChange {
  const { name, input } = event.tool;
  const path = editedFile(event);
  const response: Payload = Object(event.raw.tool_response);
  if (name === "Delete") return deleteChange(event, path);
  if (/^(Write|write_file|Create)$/.test(name)) return writeChange(event, path, input.content, response.originalFile);
  if (/^notebook_?edit$/i.test(name)) {
    const { edit_mode: mode, cell_id: id, new_source: source } = input;
    const notebook = mode === "insert" ? undefined : (optionalText(response.original_file) ?? textBefore(event, path));
    return replaceChange(path, [[cellSource(notebook, id), mode === "delete" ? "" : source]]);
  }
  // An edit of nothing makes the file.
  if (input.old_string === "") return writeChange(event, path, input.new_string, response.originalFile || undefined);
  const edits: Payload[] = name === "MultiEdit" && Array.isArray(input.edits) ? input.edits : [input];
  // The second spelling is Droid's.
  return replaceChange(
    path,
    edits.map((edit) => [edit.old_string ?? edit.old_str, edit.new_string ?? edit.new_str]),
  );
}

/** Each edit of Claude Code and of its guests is to one file. */
export function changes(event: EditEvent): FileChange[] {
  return [changeOf(event)];
}
