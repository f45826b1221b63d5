// Turns the words of a line into the arguments that a program gets, in the shell's own order: braces, `~`, values, splitting.
import type { HereDoc, SyntaxNode, Word, WordPart } from "unbash";
import { calculate } from "./arithmetic";
import { expandBraces, type Piece } from "./braces";
import type { Reading } from "./reading";
import { DEFAULT_IFS, type Scope, variable } from "./scope";
import type { ShellWord } from "./types";

export interface WordContext {
  reading: Reading;
  scope: Scope;
  /** Lists the commands inside an expansion, and gives what they print where that is sure. */
  follow(node: SyntaxNode): string | undefined;
}

/** A POSIX shell would drop the backslashes of such a path, and keep the CR of such a line's end. */
function isSpeltForWindows(text: string): boolean {
  return text.endsWith("\r") || (text.includes("\\") && /^([a-z]:|\.\.?|~)\\\w/i.test(text));
}

function quoted(text: string): Piece {
  return { text, mode: "quoted" };
}

function barePieces(source: string): Piece[] {
  if (!["\\", "{", ",", "}"].some((mark) => source.includes(mark))) return [{ text: source, mode: "bare" }];
  const pieces =
    source.replace(/\\(.)/gs, (all, next) => (next === "\n" ? "" : all)).match(/\\.?|[{},]|[^\\{},]+/gs) ?? [];
  return pieces.map((text) => (text.startsWith("\\") ? quoted(text.slice(-1)) : { text, mode: "bare" }));
}

function parameterPieces({ reading, scope }: WordContext, name: string, written: string, isQuoted: boolean): Piece[] {
  reading.certain = false;
  const values = name === "@" ? scope.args : [name === "*" ? scope.args?.join(" ") : variable(scope, name)];
  const canSplit = isQuoted || scope.variables.get("IFS") === DEFAULT_IFS;
  return ((canSplit && values) || [undefined]).map((value, index) => {
    reading.spend(value?.length);
    return { text: value ?? reading.gap(written), mode: isQuoted ? "quoted" : "split", startsWord: index > 0 };
  });
}

function partPieces(context: WordContext, part: WordPart, isQuoted: boolean): Piece[] {
  const { reading, follow } = context;
  switch (part.type) {
    case "Literal":
      return isQuoted ? [quoted(part.value)] : barePieces(part.text);
    case "SingleQuoted":
    case "AnsiCQuoted":
      return [quoted(part.value)];
    case "DoubleQuoted":
    case "LocaleString":
      return part.parts.length ? part.parts.flatMap((inner) => partPieces(context, inner, true)) : [quoted("")];
    case "Glob":
    case "BraceExpansion": {
      if (!part.parts) return barePieces(part.text);
      const inner = part.parts.flatMap((each) => partPieces(context, each, false));
      return [...barePieces(part.text.slice(0, 1)), ...inner, ...barePieces(part.text.slice(-1))];
    }
    case "SimpleExpansion":
      return parameterPieces(context, part.text.slice(1), part.text, isQuoted);
    case "ParameterExpansion":
      if (!part.prefix && !part.index && !part.operation)
        return parameterPieces(context, part.parameter, part.text, isQuoted);
      break;
    case "ArithmeticExpansion": {
      const value = calculate(part.expression);
      if (!Number.isNaN(value)) return [quoted(String(value))];
    }
  }
  const printed = follow(part);
  const isKnown = printed !== undefined && isQuoted && part.type === "CommandExpansion";
  return [quoted(isKnown ? printed.replace(/(?<!\n)\n+$/, "") : reading.unknown(part.text))];
}

function wordPieces(context: WordContext, word: Word): Piece[] {
  context.reading.spend(word.text.length);
  if (isSpeltForWindows(word.text)) context.reading.certain = false;
  return word.parts?.flatMap((part) => partPieces(context, part, false)) ?? barePieces(word.text);
}

function withHome({ reading, scope }: WordContext, pieces: Piece[]): Piece[] {
  if (!pieces[0]?.text.includes("~")) return pieces;
  const quotedAt = pieces.findIndex(({ mode }) => mode !== "bare");
  const end = quotedAt < 0 ? pieces.length : quotedAt;
  const bare = pieces.slice(0, end).reduce((joined, { text }) => joined + text, "");
  const [, name = "", tilde, rest = ""] = /^([a-z_]\w*=)?(~[\w.+-]*)(\/.*)?$/is.exec(bare) ?? [];
  if (!tilde || (!rest && end < pieces.length)) return pieces;
  const home = (tilde === "~" && scope.variables.get("HOME")) || reading.gap(tilde);
  return [quoted(name + home), { text: rest, mode: "bare" }, ...pieces.slice(end)];
}

function isGlob(text: string): boolean {
  return text.includes("*") || text.includes("?") || (text.includes("[") && text.includes("]", text.indexOf("[")));
}

function splitWords(pieces: readonly Piece[]): ShellWord[] {
  const words: { text: string; unquoted: string }[] = [];
  let isOpen = false;
  for (const { text: whole, mode, startsWord } of pieces) {
    for (const [index, text] of (mode === "split" ? whole.split(/[ \t\n]+/) : [whole]).entries()) {
      if (index || startsWord) isOpen = false;
      if (!text && mode !== "quoted") continue;
      const word = (isOpen && words.pop()) || { text: "", unquoted: "" };
      words.push({ text: word.text + text, unquoted: word.unquoted + (mode === "quoted" ? "" : text) });
      isOpen = true;
    }
  }
  return words.map(({ text, unquoted }) => ({ text, isGlob: isGlob(unquoted) }));
}

export function argumentsOf(context: WordContext, word: Word): ShellWord[] {
  const { reading } = context;
  const choices = expandBraces(wordPieces(context, word), (work) => reading.spend(work));
  if (!choices) return [{ text: reading.unknown(word.text), isGlob: false }];
  const words = choices.flatMap((pieces) => splitWords(withHome(context, pieces)));
  for (const { text } of words) reading.spend(text.length);
  return words;
}

function joined(pieces: readonly Piece[]): string {
  return pieces.map(({ text, startsWord }) => (startsWord ? ` ${text}` : text)).join("");
}

/** The word as one text, as in an assignment or a here-string. */
export function textOf(context: WordContext, word: Word): string {
  return joined(withHome(context, wordPieces(context, word)));
}

export function hereDocumentText(context: WordContext, { operator, delimiter, body }: HereDoc): string {
  const unescaped = (): string => body.text.replace(/\\(?:([$`\\])|\n)/g, "$1");
  const pieces = body.parts?.flatMap((part) => partPieces(context, part, true));
  const text = delimiter?.quoted ? body.text : pieces ? joined(pieces) : unescaped();
  return operator === "<<-" ? text.replace(/(^|\n)\t+/g, "$1") : text;
}
