import { DiagnosticError, error, type JsonObject, LIMITS } from "@hostpack/core";
import { decodeText, lineAt } from "./decode";
import { readMapping } from "./yaml-read";
import { mappingLines } from "./yaml-write";

export interface MarkdownFile {
  frontmatter: JsonObject;
  hasFrontmatter: boolean;
  /** Everything after the closing `---` line, unchanged. */
  body: string;
  /** The line of the file on which the body starts. */
  bodyLine: number;
  /** The line of each top-level key. */
  keyLines: Record<string, number>;
  /** What a strict parser would have refused or read otherwise, a clause each. */
  repairs: string[];
}

const OPENING = /^(\s*)---[^\S\n]*\n/;
const CLOSING = /(?<=^|\n)---[^\S\n]*(?:\n|$)/;

/** Splits a Markdown file into frontmatter and body, reading the frontmatter as its author meant it. */
export function readMarkdown(data: Uint8Array, file: string): MarkdownFile {
  if (data.length > LIMITS.markdownBytes) {
    const message = `The file has ${data.length} bytes; the limit for a Markdown part is 1 MB.`;
    const fix = "Move the bulk into files beside it, and link to them.";
    throw new DiagnosticError(error("markdown-too-large", message, fix, { file }));
  }
  const text = decodeText(data, file);
  const bare = { frontmatter: {}, hasFrontmatter: false, body: text, bodyLine: 1, keyLines: {}, repairs: [] };
  const opening = OPENING.exec(text);
  if (!opening) return bare;

  const line = lineAt(text, opening[0].length) - 1;
  const rest = text.slice(opening[0].length);
  const closing = CLOSING.exec(rest);
  const source = rest.slice(0, closing?.index);
  if (!closing) {
    // With no key after it, the `---` is a horizontal rule.
    if (!/^\s*[\w-]+:/.test(source)) return bare;
    const fix = "Add a line that holds only `---` after the last key.";
    throw new DiagnosticError(error("frontmatter-invalid", "The frontmatter is never closed.", fix, { file, line }));
  }
  if (Buffer.byteLength(source) > LIMITS.frontmatterBytes) {
    const message = `The frontmatter has ${Buffer.byteLength(source)} bytes; the limit is 64 KB.`;
    const fix = "Move long text into the body.";
    throw new DiagnosticError(error("frontmatter-too-large", message, fix, { file, line }));
  }

  const { frontmatter, keyLines, repairs } = readMapping(source, file, line + 1);
  if (opening[1]) repairs.unshift("blank space comes before the opening `---`");
  const bodyStart = opening[0].length + closing.index + closing[0].length;
  return {
    frontmatter,
    hasFrontmatter: true,
    body: text.slice(bodyStart),
    bodyLine: lineAt(text, bodyStart),
    keyLines,
    repairs,
  };
}

/** Frontmatter that YAML 1.1 and 1.2 read back equal, then the body unchanged. With no keys, just the body. */
export function writeMarkdown(frontmatter: JsonObject, body: string): string {
  const lines = mappingLines(frontmatter);
  if (lines.length === 0 && !OPENING.test(body)) return body;
  return `---\n${lines.join("\n") || "{}"}\n---\n${body}`;
}
