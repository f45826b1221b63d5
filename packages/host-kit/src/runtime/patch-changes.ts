import type { EditEvent, FileChange } from "@hostpack/core";
import { deleteChange, writeChange } from "./changes";
import { absolutePaths } from "./decode";
import { headerPath } from "./patch";

/** The part of a patch that is about one file. */
interface Section {
  op: FileChange["op"];
  path: string;
  from?: string;
  lines: string[];
}

/** The lines that a patch or a diff adds or removes, without the mark. */
export function markedLines(lines: readonly string[], mark: "+" | "-"): string[] {
  return lines.filter((line) => line.startsWith(mark)).map((line) => line.slice(1));
}

function changeOf(event: EditEvent, { lines, ...file }: Section): FileChange {
  const [added, removed] = [markedLines(lines, "+"), markedLines(lines, "-")];
  const whole = (text: string[]): string => text.map((line) => `${line}\n`).join("");
  if (file.op === "add") return writeChange(event, file.path, whole(added));
  if (file.op !== "delete") return { ...file, added: added.join("\n"), removed: removed.join("\n") };
  return removed.length ? { ...file, added: "", removed: whole(removed) } : deleteChange(event, file.path);
}

/** The lines that each kind of section takes, besides blank ones. */
const BODY = { add: /^\+/, update: /^([-+ \\]|@@|\*\*\* End of File)/, delete: /^-/ };

/**
 * What an `apply_patch` text does. `asHostReads` is as for `absolutePaths`. It throws at a line that a host might take
 * for text to write, or for the start of another file, where this reader would not.
 */
export function patchChanges(event: EditEvent, patch: string, asHostReads?: (path: string) => string): FileChange[] {
  const sections: Section[] = [];
  let section: Section | undefined;
  for (const [index, line] of patch.split(/\r?\n/).entries()) {
    const refuse = (): never => {
      throw new Error(
        `line ${index + 1} of the patch cannot be read for certain: ${JSON.stringify(line.slice(0, 80))}`,
      );
    };
    const named = headerPath(line);
    const body = section && (section.op === "move" ? "update" : section.op);
    if (named) {
      // Among changed lines, it may as well be a line of the file.
      if (body === "update" && line.startsWith(" ")) refuse();
      const [path = ""] = absolutePaths(event.cwd, [named], asHostReads);
      const op = /Add|Update|Delete|Move/.exec(line)?.[0].toLowerCase() as Section["op"];
      if (op !== "move") {
        section = { op, path, lines: [] };
        sections.push(section);
      } else if (section?.op === "update") Object.assign(section, { op, path, from: section.path });
      else refuse();
    } else if (body && BODY[body].test(line)) section?.lines.push(line);
    else if (line.trim() === "*** End Patch") section = undefined;
    else if (section ? line.trim() : line.startsWith("+")) refuse();
  }
  return sections.map((each) => changeOf(event, each));
}
