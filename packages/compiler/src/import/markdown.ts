import { isDeepStrictEqual } from "node:util";
import type { JsonObject } from "@hostpack/core";
import { decodeText, mappingLines, readMarkdown, writeMarkdown } from "@hostpack/text";

/** The author's lines for the keys that stay, then the new keys. */
function edited(data: Uint8Array, file: string, wanted: JsonObject): string | undefined {
  const { frontmatter, hasFrontmatter, keyLines, repairs, body } = readMarkdown(data, file);
  const text = decodeText(data, file);
  if (repairs.length > 0) return undefined;
  if (isDeepStrictEqual(frontmatter, wanted)) return text;
  if (!hasFrontmatter) return undefined;
  const lines = text
    .slice(0, text.length - body.length)
    .trimEnd()
    .split("\n")
    .slice(0, -1);
  const stays = (key: string | undefined): boolean => !key || isDeepStrictEqual(frontmatter[key], wanted[key]);
  const keys = new Map(Object.entries(keyLines).map(([key, line]) => [line - 1, key]));
  let current: string | undefined;
  const kept = lines.filter((line, index) => {
    current = keys.get(index) ?? current;
    return stays(current) || line.startsWith("#");
  });
  const added = mappingLines(Object.fromEntries(Object.entries(wanted).filter(([key]) => !stays(key))));
  return `${[...kept, ...added, "---"].join("\n")}\n${body}`;
}

/** A part's source file, in UTF-8 with LF. Comments and layout in the frontmatter stay wherever they can. */
export function markdownSource(frontmatter: JsonObject, body: string, original?: Uint8Array): string {
  const wanted: JsonObject = JSON.parse(JSON.stringify(frontmatter));
  try {
    const text = original && edited(original, "", wanted);
    // Anchors and one-line mappings do not survive an edit by lines.
    if (text !== undefined && isDeepStrictEqual(readMarkdown(Buffer.from(text), "").frontmatter, wanted)) return text;
  } catch {
    // Written afresh below.
  }
  return writeMarkdown(wanted, body);
}
