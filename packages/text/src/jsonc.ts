import { DiagnosticError, error } from "@hostpack/core";
import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  modify,
  type Node,
  type ParseError,
  parse,
  parseTree,
} from "jsonc-parser";
import { decodeText, lineAt } from "./decode";

// JSON with comments and trailing commas, as users write their hosts' settings.

/** An empty file gives nothing. */
export function readJsonc(data: Uint8Array, file: string): unknown {
  const text = decodeText(data, file);
  const faults: ParseError[] = [];
  const value: unknown = parse(text, faults, { allowTrailingComma: true, allowEmptyContent: true });
  if (!faults[0]) return value;
  const place = { file, line: lineAt(text, faults[0].offset) };
  const fix = "Look for a missing comma, quote or bracket there.";
  throw new DiagnosticError(error("json-invalid", "The file is not valid JSON.", fix, place));
}

/** The offset of the comma after `node`, if there is one. */
function commaAfter(text: string, node: Node | undefined): number | undefined {
  if (!node) return undefined;
  const scanner = createScanner(text, true);
  scanner.setPosition(node.offset + node.length);
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

/** The library's own removal breaks a list that closes right after its last item, and takes the comments nearby. */
function withoutItem(text: string, item: Node, items: readonly Node[]): string {
  const comma = commaAfter(text, item) ?? commaAfter(text, items[items.indexOf(item) - 1]);
  const cut = (from: number, to: number): string =>
    comma === undefined || comma < from || comma >= to
      ? text.slice(from, to)
      : text.slice(from, comma) + text.slice(comma + 1, to);
  const [before, after] = [cut(0, item.offset), cut(item.offset + item.length, text.length)];
  if (/^[ \t]*\n/.test(after)) return before.replace(/\n?[ \t]*$/, "") + after;
  return /^\s*\]/.test(after) ? before.replace(/[ \t]+$/, "") + after : before + after.trimStart();
}

/** Sets one value, or with `undefined` removes it, and leaves the rest of the text. The index -1 adds to a list. */
export function editJsonc(text: string, path: (string | number)[], value: unknown): string {
  const tree = value === undefined ? parseTree(text) : undefined;
  const item = tree && findNodeAtLocation(tree, path);
  if (item?.parent?.type === "array") return withoutItem(text, item, item.parent.children ?? []);
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
  return applyEdits(text, modify(text, path, value, { formattingOptions }));
}
