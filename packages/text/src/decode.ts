import { isUtf8 } from "node:buffer";
import { DiagnosticError, error } from "@hostpack/core";

export type Encoding = "utf-8" | "utf-8 with a BOM" | "utf-16le" | "utf-16be" | "windows-1252";

const UTF8 = /* @__PURE__ */ new TextDecoder();
const UTF8_LETTER_IN_LATIN1 = /[\xc3-\xc5][\x80-\xbf]|\xe2\x80[\x80-\xbf]/;

/** How an editor saved these bytes. Hosts read only UTF-8. */
export function encodingOf(data: Uint8Array): Encoding {
  const [first, second, third] = data;
  if (first === 0xef && second === 0xbb && third === 0xbf) return "utf-8 with a BOM";
  // With no BOM, UTF-16 shows in the first character, which in these formats is nearly always ASCII.
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return "utf-16be";
  return isUtf8(data) ? "utf-8" : "windows-1252";
}

/** The text of a file however it was saved, with no BOM and with `\n` for every line end. */
export function decodeText(data: Uint8Array, file: string): string {
  const decoded = decode(data, file).replace(/^\ufeff+/, "");
  const text = decoded.includes("\r") ? decoded.replace(/\r\r?\n|\r/g, "\n") : decoded;
  const zero = text.indexOf("\0");
  if (zero !== -1) throw notText("holds a zero byte, so it is binary or in an unknown encoding", file, text, zero);
  return text;
}

/** The line, counted from 1, on which `offset` falls. */
export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at !== -1 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}

function decode(data: Uint8Array, file: string): string {
  const encoding = encodingOf(data);
  if (encoding === "utf-8") return UTF8.decode(data);
  if (encoding === "windows-1252") return decodeLegacy(data, file);
  const label = encoding === "utf-8 with a BOM" ? "utf-8" : encoding;
  try {
    return new TextDecoder(label, { fatal: true }).decode(data);
  } catch {
    const text = new TextDecoder(label).decode(data);
    throw notText(`starts as ${label.toUpperCase()}, but some bytes are not`, file, text, text.indexOf("\ufffd"));
  }
}

function decodeLegacy(data: Uint8Array, file: string): string {
  const bytes = Buffer.from(data).toString("latin1");
  // Several non-ASCII bytes in a row suggest a non-Latin alphabet, and a valid UTF-8 letter suggests mixed encodings.
  // In both cases, reading it as Windows-1252 would garble it.
  if (UTF8_LETTER_IN_LATIN1.test(bytes) || /[\x80-\xff]{4}|[\x81\x8d\x8f\x90\x9d]/.test(bytes)) {
    const text = UTF8.decode(data);
    throw notText("is neither UTF-8 nor Western European text throughout", file, text, text.indexOf("\ufffd"));
  }
  // Without `stream`, Node 20.18.3 and later decode this label as Latin-1 and lose curly quotes and dashes.
  return new TextDecoder("windows-1252").decode(data, { stream: true });
}

function notText(cause: string, file: string, text: string, offset: number): DiagnosticError {
  const where = { file, line: lineAt(text, offset) };
  return new DiagnosticError(error("not-text", `The file ${cause}.`, "Save it as UTF-8 text.", where));
}
