import { readFileSync, statSync } from "node:fs";
import { parse } from "node:path";
import type { EditEvent, FileChange } from "@hostpack/core";
import { unreadable } from "./decode";

// What a host's `changes` reader is made of. Paths are absolute; for an edit of one file that is `editedFile(event)`.

export function editedFile({ tool }: EditEvent): string {
  return tool.paths[0] ?? unreadable("path");
}

/** Whether the edit is still to come, and the disk has a file there. Like `namesOfFile`, it looks at no other machine. */
function isStillThere({ event, cwd }: EditEvent, path: string): boolean {
  if (event === "PostToolUse" || (path.startsWith("\\\\") && parse(path).root !== parse(cwd).root)) return false;
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The file's text before the edit, as long as the disk has that. */
export function textBefore(event: EditEvent, path: string): string | undefined {
  if (!isStillThere(event, path)) return undefined;
  const bytes = readFileSync(path);
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)];
  return new TextDecoder(encoding).decode(bytes);
}

/** The old file may be large, so it is read only for a hook that asks. */
function replacingFile(event: EditEvent, path: string, op: FileChange["op"], added: string): FileChange {
  let removed: string | undefined;
  return {
    path,
    op,
    added,
    get removed(): string {
      removed ??= textBefore(event, path) ?? "";
      return removed;
    },
  };
}

/** A whole file is written. `original` is what it held, where the host reports that. */
export function writeChange(event: EditEvent, path: string, content: unknown, original?: unknown): FileChange {
  const added = typeof content === "string" ? content : unreadable("content");
  if (typeof original === "string") return { path, op: "update", added, removed: original };
  return replacingFile(event, path, isStillThere(event, path) ? "update" : "add", added);
}

export function deleteChange(event: EditEvent, path: string): FileChange {
  return replacingFile(event, path, "delete", "");
}

/** One or more replacements in a file. */
export function replaceChange(path: string, edits: readonly (readonly [old: unknown, next: unknown])[]): FileChange {
  const joined = (side: 0 | 1): string =>
    edits
      .map((edit) => (typeof edit[side] === "string" ? edit[side] : unreadable("text for the edit")))
      .filter(Boolean)
      .join("\n");
  return edits.length ? { path, op: "update", added: joined(1), removed: joined(0) } : unreadable("edit");
}
