import type { Json, JsonObject } from "@hostpack/core";

const OTHER_TYPE = /^(?:y|n|yes|no|on|off|true|false|null|e[-+]?\d+)$/i;
const UNSAFE_IN_PLAIN = /: |:$| #| $|---|[\p{C}\u2028\u2029]|[^\S ]/u;
const UNPRINTABLE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;
const LONGEST_IMPLICIT_KEY = 1000;

/** Whether YAML 1.1 and 1.2 both read this text, unquoted, as itself. */
export function isPlainText(text: string): boolean {
  return /^\p{L}/u.test(text) && !OTHER_TYPE.test(text) && !UNSAFE_IN_PLAIN.test(text);
}

/** A double-quoted scalar on one line. */
export function quote(text: string): string {
  return (
    JSON.stringify(text)
      .replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`)
      // Some readers end the frontmatter at the first three hyphens, wherever they stand.
      .replace(/(?<=--)-/g, "\\u002d")
  );
}

/** The lines of a block mapping, without keys whose value is undefined. `yaml` takes eight times as long. */
export function mappingLines(mapping: JsonObject): string[] {
  return Object.entries(mapping).flatMap(([name, value]) => {
    if (value === undefined) return [];
    const key = scalar(name);
    const [before, lead] = key.length > LONGEST_IMPLICIT_KEY ? [[`? ${key}`], ":"] : [[], `${key}:`];
    const block = blockLines(value);
    return block.length > 0 ? [...before, lead, ...block.map(indent)] : [...before, `${lead} ${scalar(value)}`];
  });
}

function blockLines(value: Json): string[] {
  if (typeof value !== "object" || value === null) return [];
  if (!Array.isArray(value)) return mappingLines(value);
  return value.flatMap((item) => {
    const [first = scalar(item), ...rest] = blockLines(item);
    return [`- ${first}`, ...rest.map(indent)];
  });
}

function indent(line: string): string {
  return `  ${line}`;
}

function scalar(value: Json): string {
  if (typeof value === "string") return isPlainText(value) ? value : quote(value);
  // YAML 1.1 wants a dot in a number that has an exponent.
  if (typeof value === "number") return JSON.stringify(value).replace(/^(-?\d+)e/, "$1.0e");
  if (typeof value === "object" && value !== null) return Array.isArray(value) ? "[]" : "{}";
  return String(value ?? null);
}
