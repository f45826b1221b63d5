import { DiagnosticError, error, isObject, type JsonObject } from "@hostpack/core";
import { type Document, isMap, isScalar, visit } from "yaml";
import { lineAt } from "./decode";
import { NestedTooDeep, parseYaml } from "./yaml-parse";
import { repairEntry, splitEntries } from "./yaml-repair";
import { isPlainText } from "./yaml-write";

export interface Mapping {
  frontmatter: JsonObject;
  keyLines: Record<string, number>;
  repairs: string[];
}

/** Reads frontmatter as its author meant it. `firstLine` is the line of the file on which `source` starts. */
export function readMapping(source: string, file: string, firstLine: number): Mapping {
  const lines = source.split("\n");
  try {
    return readSimple(lines, firstLine) ?? readRepaired(lines, file, firstLine);
  } catch (thrown) {
    if (!(thrown instanceof NestedTooDeep)) throw thrown;
    const message = `The frontmatter cannot be read: ${thrown.message}.`;
    const fix = "Flatten it, or put the value in double quotes if it is text.";
    throw new DiagnosticError(error("frontmatter-invalid", message, fix, { file, line: firstLine }));
  }
}

function readRepaired(lines: readonly string[], file: string, firstLine: number): Mapping {
  const repairs: string[] = [];
  const entries = splitEntries(lines, repairs);
  const text = entries.flatMap((entry) => repairEntry(entry, repairs)).join("\n");
  const invalid = (cause: string, offset: number): DiagnosticError =>
    new DiagnosticError(
      error(
        "frontmatter-invalid",
        `The frontmatter cannot be read: ${cause}.`,
        "Write one `key: value` a line, and put a value that holds punctuation in double quotes.",
        { file, line: firstLine + lineAt(text, Math.min(offset, text.trimEnd().length)) - 1 },
      ),
    );

  const document = parseYaml(text, {
    uniqueKeys: false,
    prettyErrors: false,
    resolveKnownTags: false,
    logLevel: "error",
  });
  const [fault] = document.errors;
  if (fault) throw invalid(fault.message.replace(/\.$/, ""), fault.pos[0]);
  if (document.contents === null) return { frontmatter: {}, keyLines: {}, repairs };
  if (!isMap(document.contents)) throw invalid("it has no keys", 0);

  keepNumbersAsWritten(document, repairs);
  const keyLines = new Map<string, number>();
  for (const { key } of document.contents.items) {
    if (!isScalar(key)) continue;
    const name = String(key.value);
    if (keyLines.has(name)) repairs.push(`\`${name}\` is given twice; the last one counts`);
    keyLines.set(name, firstLine + lineAt(text, key.range[0]) - 1);
  }
  try {
    // Converting to JSON and back throws on an alias that contains itself.
    const frontmatter: unknown = JSON.parse(JSON.stringify(document.toJS()));
    if (isObject(frontmatter))
      return { frontmatter: frontmatter as JsonObject, keyLines: Object.fromEntries(keyLines), repairs };
  } catch {
    // Reported below.
  }
  throw invalid("an alias (`*name`) is undefined, circular or used too often", text.indexOf("*"));
}

/** Most frontmatter is `key: text` lines, for which the YAML parser would make a large build much slower. */
function readSimple(lines: readonly string[], firstLine: number): Mapping | undefined {
  const mapping: Mapping = { frontmatter: {}, keyLines: {}, repairs: [] };
  for (const [index, line] of lines.entries()) {
    if (line === "") continue;
    const [, key, text] = /^([A-Za-z][\w-]{0,99}): (.+)$/.exec(line) ?? [];
    if (key === undefined || text === undefined || !isPlainText(key) || Object.hasOwn(mapping.keyLines, key)) return;
    const value = isPlainText(text)
      ? text
      : /^"((?:[^"\\\p{C}]|\\["\\n])*)"$/u.test(text)
        ? JSON.parse(text)
        : undefined;
    if (value === undefined) return;
    mapping.frontmatter[key] = value;
    mapping.keyLines[key] = firstLine + index;
  }
  return mapping;
}

/** `version: 1.10` is not 1.1, and JSON has no `.inf`. */
function keepNumbersAsWritten(document: Document, repairs: string[]): void {
  visit(document, {
    Pair(_, { key, value }) {
      if (!isScalar(key) || !isScalar(value) || typeof value.value !== "number" || value.source === undefined) return;
      const changed = key.value === "version" && String(value.value) !== value.source;
      if (!changed && Number.isFinite(value.value)) return;
      repairs.push(`\`${String(key.value)}: ${value.source}\` is unquoted, so YAML reads the number ${value.value}`);
      value.value = value.source;
    },
  });
}
