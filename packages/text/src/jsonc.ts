import { DiagnosticError, error } from "@hostpack/core";
import { applyEdits, modify, type ParseError, parse } from "jsonc-parser";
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

/** Sets one value, or with `undefined` removes it, and leaves the rest of the text. The index -1 adds to a list. */
export function editJsonc(text: string, path: (string | number)[], value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
  return applyEdits(text, modify(text, path, value, { formattingOptions }));
}
