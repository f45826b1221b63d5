import { type Running, shared } from "@hostpack/core";
import { settingSources } from "./setting-sources";

const BLANK = "[secret]";
/** A shorter piece of a secret could be ordinary text. */
const MIN_PIECE_LENGTH = 16;
/** How `util.inspect` goes on after a line break in a long string. */
const NEXT_STRING = "(?:['\"`] \\+\\s+['\"`])?";

const patterns = new Map<string, RegExp>();

/** Matches `text` as it is, escaped as in JSON or by `util.inspect`, or encoded as in a URL or a form. */
function spellings(text: string): string {
  return text.replace(/[^a-z\d]/giu, (character) => {
    const units = character.split("").map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
    const ways = [
      `\\\\{0,7}${units.join("")}`,
      `(?:\\\\{1,4}(?:[bfnrtv]|x\\w\\w|u\\w{4})){${units.length}}`,
      `(?:%(?:25)?\\w\\w){${Buffer.byteLength(character)}}`,
      ...(character === " " ? ["\\+"] : []),
    ];
    return `(?:${ways.join("|")})${character === "\n" ? NEXT_STRING : ""}`;
  });
}

function patternFor(secret: string): RegExp {
  const bytes = Buffer.from(secret);
  // Inside a longer text, as in a Basic header, the secret can start at any of three places in a group of Base64.
  const inBase64 = [0, 1, 2].map((start) =>
    bytes.toString("base64", start, bytes.length - ((bytes.length - start) % 3)),
  );
  const pieces = [bytes.toString("base64"), ...inBase64, ...secret.split(/\s*\n\s*/)];
  const forms = [secret, secret.trim(), ...pieces.filter(({ length }) => length >= MIN_PIECE_LENGTH)];
  return new RegExp([...new Set(forms)].map(spellings).join("|"), "g");
}

/** A secret can be in an event or in `process.env` before any code has asked for it. */
function unreadSecrets(running: Running): string[] {
  return (running.secretKeys ?? []).flatMap((key) =>
    settingSources(running, key).flatMap((read) => {
      try {
        return String(read() ?? "");
      } catch {
        // The code that asks for the setting is told why the file cannot be read.
        return [];
      }
    }),
  );
}

function blankSecrets(running: Running, text: string): string {
  running.secrets ??= new Set(unreadSecrets(running));
  const secrets = [...running.secrets].filter((secret) => secret.trim()).sort((a, b) => b.length - a.length);
  try {
    return secrets.reduce((rest, secret) => {
      if (!patterns.has(secret)) patterns.set(secret, patternFor(secret));
      return rest.replace(patterns.get(secret) as RegExp, BLANK);
    }, text);
  } catch {
    // The secret is too long for a regular expression, so no part of the text is known to be safe.
    return BLANK;
  }
}

/** Blanks the values of the plugin's secret settings. */
export function redact(text: string): string {
  const running = shared.__hostpack;
  SECRETS: if (running?.secretKeys) return blankSecrets(running, text);
  return running?.blankSecrets?.(text) ?? text;
}

/** Blanks `secret` from now on, also in what the author's code writes to stderr by itself. */
export function hideFromLogs(running: Running, secret: string): void {
  running.secrets ??= new Set(unreadSecrets(running));
  running.secrets.add(secret);
  if (running.blankSecrets) return;
  running.blankSecrets = (text) => blankSecrets(running, text);
  const write = process.stderr.write.bind(process.stderr) as (...values: unknown[]) => boolean;
  process.stderr.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean =>
    write(redact(Buffer.from(chunk).toString()), ...rest);
}
