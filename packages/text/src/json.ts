import { DiagnosticError, error } from "@hostpack/core";
import { type Node as JsonNode, type ParseError, parseTree } from "jsonc-parser";
import { decodeText, lineAt } from "./decode";

export type { JsonNode };

/** Far beyond any real file, and short of where code that walks a value runs out of stack. */
export const DEEPEST = 128;
const BAD_ESCAPE = /^"(?:[^"\\\n]|\\.)*?\\(?!["\\/bfnrt]|u[\dA-Fa-f]{4})/;

/** Strict JSON, as hosts parse it, in any encoding that `decodeText` reads. */
export function readJson(data: Uint8Array, file: string): unknown {
  const text = decodeText(data, file);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    const { line, hint } = locateFault(text);
    throw new DiagnosticError(error("json-invalid", "The file is not valid JSON.", hint, { file, line }));
  }
  if (!isTooDeep(value, DEEPEST)) return value;
  throw new DiagnosticError(
    error("json-invalid", `The file is nested over ${DEEPEST} levels deep.`, "Flatten it.", { file }),
  );
}

function isTooDeep(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isTooDeep(inner, levels - 1));
}

/** Two spaces and a final newline. */
export function writeJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** The syntax tree, as far as it can be read. There is none for a text that is nested deeper than the stack. */
export function jsonTree(text: string, faults: ParseError[] = []): JsonNode | undefined {
  try {
    return parseTree(text, faults, { disallowComments: true });
  } catch {
    return undefined;
  }
}

/** An item of a list, or the value of a key. Of a key that is given twice the last counts, as for `JSON.parse`. */
export function jsonChild(node: JsonNode | undefined, step: PropertyKey): JsonNode | undefined {
  if (node?.type === "array") return node.children?.[step as number];
  return node?.children?.findLast(({ children }) => children?.[0]?.value === step)?.children?.[1];
}

/** For a valid JSON text, a function that gives the line of the value at a path, or of its nearest parent. */
export function jsonLines(text: string): (path: readonly PropertyKey[]) => number {
  const lineOf = (node: JsonNode | undefined, [step, ...rest]: readonly PropertyKey[]): number => {
    const child = step === undefined ? undefined : jsonChild(node, step);
    return child ? lineOf(child, rest) : lineAt(text, node?.offset ?? 0);
  };
  const root = jsonTree(text);
  return (path) => lineOf(root, path);
}

/** `JSON.parse` gives no position for most faults. */
function locateFault(text: string): { line: number; hint: string } {
  if (text.trim() === "") return { line: 1, hint: "It is empty: write {} or remove the file." };
  const faults: ParseError[] = [];
  jsonTree(text, faults);
  const offset = faults[0]?.offset ?? text.length;
  const [before, rest] = [text.slice(0, offset).trimEnd(), text.slice(offset).trimStart()];
  if (before.endsWith(",") && /^[\]}]/.test(rest))
    return { line: lineAt(text, before.length), hint: "Remove the comma after the last item." };
  return { line: lineAt(text, rest === "" ? before.length : offset), hint: hintFor(rest) };
}

function hintFor(rest: string): string {
  if (/^("[^"\n]*|\w*)$/.test(rest)) return "It ends too soon: close every quote, bracket and brace.";
  if (/^\w*(\/[/*]|#)/.test(rest)) return "Remove the comment: JSON has none.";
  if (rest.startsWith("```")) return "Remove the Markdown code fence around it.";
  if (/^['‘’“”]/.test(rest)) return 'Use straight double quotes (").';
  if (BAD_ESCAPE.test(rest) || rest.startsWith("\\")) return "Double each backslash, or use forward slashes.";
  return `Look for a missing comma, quote or bracket before ${JSON.stringify(rest.split("\n", 1)[0]?.slice(0, 30))}.`;
}
