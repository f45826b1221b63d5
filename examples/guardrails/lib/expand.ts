import { homedir } from "node:os";
import { UNKNOWN, type Word } from "./parse";

/** One argument as the program would get it, apart from its globs. */
export interface Argument {
  text: string;
  isGlob: boolean;
}

const MAX_BRACE_RESULTS = 1000;
/** Quoted characters are moved to a private range of Unicode while the unquoted ones do their work. */
const SHIFT = 0xe000;

function hide(text: string): string {
  return text.replace(/[ \t\n{},*?[~]/g, (mark) => String.fromCharCode(SHIFT + mark.charCodeAt(0)));
}

function show(text: string): string {
  return text.replace(/[\ue000-\ue07f]/g, (mark) => String.fromCharCode(mark.charCodeAt(0) - SHIFT));
}

function withBraces(text: string): string[] {
  const done: string[] = [];
  const pending = [text];
  for (let next = pending.shift(); next !== undefined; next = pending.shift()) {
    const current = next;
    const match = /\{([^{},]*,[^{}]*)\}/.exec(current);
    if (match) pending.push(...(match[1] ?? "").split(",").map((choice) => current.replace(match[0], () => choice)));
    else done.push(current);
    if (done.length + pending.length > MAX_BRACE_RESULTS) throw new Error("its braces expand too far");
  }
  return done;
}

function joined(word: Word, variables: ReadonlyMap<string, string>): string {
  const pieces = word.map((piece) => {
    const text = "text" in piece ? piece.text : (variables.get(piece.variable) ?? UNKNOWN);
    return piece.isQuoted ? hide(text) : text;
  });
  return pieces.join("");
}

function withHome(text: string): string {
  return text.replace(/^(\w+=)?~([^/]*)/, (_all, name = "", user) => name + (user ? UNKNOWN : hide(homedir())));
}

/** The word as one text, as in an assignment or a here-document. */
export function textOf(word: Word, variables: ReadonlyMap<string, string>): string {
  return show(withHome(joined(word, variables)));
}

export function argumentsOf(word: Word, variables: ReadonlyMap<string, string>): Argument[] {
  return withBraces(joined(word, variables))
    .flatMap((text) => text.split(/[ \t\n]+/))
    .filter((text) => text || word.some(({ isQuoted }) => isQuoted))
    .map((text) => ({ text: show(withHome(text)), isGlob: /[*?]|\[.+\]/.test(text) }));
}
