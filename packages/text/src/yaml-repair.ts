import { isMap, isScalar } from "yaml";
import { parseYaml } from "./yaml-parse";
import { quote } from "./yaml-write";

/** One top-level key with the lines that belong to it. Lines before the first key have no key. */
export interface Entry {
  key?: string;
  lines: string[];
}

/** Keys whose value is always text: there a `#`, a bracket or a number is part of the sentence. */
const PROSE_KEYS = new Set(["description", "when_to_use", "when-to-use", "argument-hint", "compatibility", "title"]);
const KEY = /^([\p{L}_][\p{L}\p{N}_.-]*)[ \t]*:(?=\s|$)|^(name|description):/u;
const QUOTED_KEY = /^(?:["'].*["']:(?:\s|$)|[?:](?: |$))/;
const NESTED_VALUE = /^(\s+(?:- +)?[\w.-]+: +|\s*- +)(\S.*)$/;

export function splitEntries(lines: readonly string[], repairs: string[]): Entry[] {
  const margin = /^[ \t]*/.exec(lines.find((line) => !isBlankOrComment(line)) ?? "")?.[0] ?? "";
  if (margin.includes("\t") || lines.some((line) => !isBlankOrComment(line) && !line.startsWith(margin))) {
    repairs.push("the first key is indented");
  }
  const entries: Entry[] = [{ lines: [] }];
  const lastExampleEnd = lines.findLastIndex((line) => line.includes("</example>"));
  let inExample = false;
  for (const [index, indented] of lines.entries()) {
    const line = indented.startsWith(margin) ? indented.slice(margin.length) : indented;
    const match = KEY.exec(line);
    // Agent descriptions often hold unindented `<example>` dialogues, whose `user:` lines are not keys.
    if (!inExample && (match || QUOTED_KEY.test(line))) entries.push({ key: match?.[1] ?? match?.[2], lines: [line] });
    else entries.at(-1)?.lines.push(line);
    const [opens, closes] = [line.lastIndexOf("<example>"), line.lastIndexOf("</example>")];
    if (opens !== closes)
      inExample = opens > closes && index < lastExampleEnd && !/^[\w-]+: +(["']).*\1\s*$/.test(line);
  }
  return entries;
}

/** The entry as strict YAML with the same number of lines, so that a fault keeps its line. */
export function repairEntry({ key, lines }: Entry, repairs: string[]): string[] {
  if (key === undefined) return lines;
  const [head = "", ...tail] = lines;
  const inline = head.slice(head.indexOf(":") + 1).trim();
  const strict = parseValue(lines);
  const isText = key === "name" || PROSE_KEYS.has(key);
  const asText = (cause: string): string[] => {
    repairs.push(`\`${key}\` ${cause}`);
    return [`${key}: ${quote(textOf(inline, tail))}`, ...tail.map(() => "")];
  };

  if (strict.ok) {
    if (/^#\S/.test(inline) && strict.value === null)
      return asText("starts with an unquoted `#`, so YAML reads a comment");
    if (!isText || /^["'|>&]/.test(inline) || strict.value === null || (inline === "" && !strict.plain)) return lines;
    if (strict.plain && typeof strict.value === "string" && !inline.startsWith("!")) {
      const cut =
        key !== "name" && [inline, ...tail.filter((line) => !isBlankOrComment(line))].some((line) => /\s#/.test(line));
      return cut ? asText("holds an unquoted ` #`, where YAML cuts the text") : lines;
    }
    return asText("is unquoted, so YAML does not read it as text");
  }

  const untabbed = lines.map((line) => line.replace(/^[ \t]+/, (margin) => margin.replaceAll("\t", "  ")));
  if (parseValue(untabbed).ok) {
    repairs.push(`\`${key}\` is indented with tabs`);
    return untabbed;
  }
  if (inline === "" && !isText) {
    repairs.push(`\`${key}\` holds a value that needs quotes`);
    return untabbed.map(quoteNestedValue);
  }
  // A list or mapping that is never closed is a mistake, not prose.
  if (!isText && /^[[{]/.test(inline) && !/[\]}]\s*$/.test(lines.join(""))) return lines;
  if (!isText && /^\[.*\]$/.test(inline) && tail.every(isBlankOrComment)) {
    repairs.push(`\`${key}\` holds an item that needs quotes`);
    const items = inline.slice(1, -1).match(/(?:\([^()]*\)|\{[^{}]*\}|[^,])+/g) ?? [];
    return [`${key}: [${items.map((item) => quote(unquoted(item.trim()))).join(", ")}]`, ...tail];
  }
  // Stray lines after a short value such as `model: x` are not part of it.
  if (!PROSE_KEYS.has(key) && tail.some((line) => /^[^\s#]/.test(line))) return lines;
  return asText(/:\s|:$/.test(inline) ? "holds an unquoted colon" : "is not valid YAML without quotes around it");
}

function parseValue(lines: readonly string[]): { ok: boolean; value?: unknown; plain?: boolean } {
  const { errors, contents } = parseYaml(lines.join("\n"), { uniqueKeys: false, prettyErrors: false });
  if (errors.length > 0 || !isMap(contents)) return { ok: false };
  const node = contents.items[0]?.value;
  // `tools: *` and `paths: *.ts` look like aliases.
  if (/^[^:]*:\s+\*(?![\w-]+\s*$)/.test(lines[0] ?? "")) return { ok: false };
  return isScalar(node) ? { ok: true, value: node.value, plain: node.type === "PLAIN" } : { ok: true, value: node };
}

function quoteNestedValue(line: string): string {
  const [, lead, value] = NESTED_VALUE.exec(line) ?? [];
  if (lead === undefined || value === undefined || parseValue([`key: ${value}`]).ok) return line;
  return lead + quote(unquoted(value.trim()));
}

/** Folds lines as YAML does: a line break is a space, and a blank line is a line break. */
function textOf(inline: string, tail: readonly string[]): string {
  const kept = tail.slice(0, tail.findLastIndex((line) => !isBlankOrComment(line)) + 1);
  const lines = [/^[|>][-+]?$/.test(inline) ? "" : inline, ...kept].map((line) => line.trim());
  const folded = lines
    .join("\n")
    .trim()
    .replace(/\n+/g, (breaks) => breaks.slice(1) || " ");
  return unquoted(folded);
}

/** Takes off quotes that wrap the whole value, as in `'It's here'`, but not those of `"a" or "b"`. */
function unquoted(text: string): string {
  const mark = text[0];
  if ((mark !== '"' && mark !== "'") || text.length < 2 || !text.endsWith(mark)) return text;
  const inner = text.slice(1, -1);
  const next = inner.indexOf(mark);
  const closesFirst = next > 0 && !/[\s(\\]/.test(inner.charAt(next - 1)) && /[\s,.;:]/.test(inner.charAt(next + 1));
  return closesFirst ? text : inner.replaceAll(`\\${mark}`, mark);
}

function isBlankOrComment(line: string): boolean {
  return /^\s*(?:#|$)/.test(line);
}
