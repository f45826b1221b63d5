import { DiagnosticError, error } from "@hostpack/core";
import { parse, type ValueNode } from "@humanwhocodes/momoa";
import { decodeText, lineAt } from "./decode";

/** Far beyond any real file, and short of where code that walks a value runs out of stack. */
export const DEEPEST = 128;

/** Strict JSON, as hosts parse it, in any encoding that `decodeText` reads. */
export function readJson(data: Uint8Array, file: string): unknown {
  const text = decodeText(data, file);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    const { line, hint } = locateFault(text, cause);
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

/** For a valid JSON text, a function that gives the line of the value at a path, or of its nearest parent. */
export function jsonLines(text: string): (path: readonly PropertyKey[]) => number {
  let root: ValueNode;
  try {
    root = parse(text).body;
  } catch {
    return () => 1;
  }
  return (path) => {
    let node = root;
    for (const step of path) {
      const child = childOf(node, step);
      if (!child) break;
      node = child;
    }
    return node.loc.start.line;
  };
}

function childOf(node: ValueNode, step: PropertyKey): ValueNode | undefined {
  if (node.type === "Array") return typeof step === "number" ? node.elements[step]?.value : undefined;
  if (node.type !== "Object") return undefined;
  return node.members.findLast(({ name }) => name.type === "String" && name.value === step)?.value;
}

/** V8 gives no position for most faults, so a second parser finds it. */
function locateFault(text: string, cause: unknown): { line: number; hint: string } {
  if (text.trim() === "") return { line: 1, hint: "It is empty: write {} or remove the file." };
  let offset = Number(/position (\d+)/.exec(String(cause))?.[1] ?? Number.NaN);
  if (Number.isNaN(offset)) {
    offset = text.trimEnd().length;
    try {
      if (!String(cause).includes("end of JSON")) parse(text);
    } catch (fault) {
      offset = (fault as { offset?: number }).offset ?? offset;
    }
  }
  const before = text.slice(0, offset).trimEnd();
  const rest = text.slice(offset).trimStart();
  if (before.endsWith(",") && /^[\]}]/.test(rest)) {
    return { line: lineAt(text, before.length - 1), hint: "Remove the comma after the last item." };
  }
  if (/^,\s*[\]}]/.test(rest)) return { line: lineAt(text, offset), hint: "Remove the comma after the last item." };
  return { line: lineAt(text, rest === "" ? before.length : offset), hint: hintFor(before, rest) };
}

function hintFor(before: string, rest: string): string {
  if (rest === "") return "It ends too soon: close every quote, bracket and brace.";
  if (/^(\/[/*]|#)/.test(rest)) return "Remove the comment: JSON has none.";
  if (rest.startsWith("```")) return "Remove the Markdown code fence around it.";
  if (/^['‘’“”]/.test(rest)) return 'Use straight double quotes (").';
  if (before.endsWith("\\") || rest.startsWith("\\")) return "Double each backslash, or use forward slashes.";
  return `Look for a missing comma, quote or bracket before ${JSON.stringify(rest.split("\n", 1)[0]?.slice(0, 30))}.`;
}
