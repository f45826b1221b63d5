// Reads a POSIX shell script into its simple commands. It runs nothing, and throws on what it cannot read.

/** Stands for text that is known only when the script runs. */
export const UNKNOWN = "\0";

/** Quotes and escapes are gone. An unquoted piece is still open to splitting, braces and globs. */
export type Piece = { isQuoted: boolean } & ({ text: string } | { variable: string });
export type Word = Piece[];

export interface Command {
  /** The operator before it. */
  after: string;
  words: Word[];
  redirections: { writes: boolean; target: Word }[];
  /** A here-document or a here-string. */
  input?: Word;
  /** The scripts in its `$(...)`, backticks and `<(...)`. */
  inner: Command[][];
}

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", e: "\x1b" };

function decodeAnsi(text: string): string {
  return text.replace(/\\(x[\da-f]{1,2}|u[\da-f]{1,4}|[0-7]{1,3}|.)/gis, (_all, code: string) => {
    if (/^[xu]./i.test(code)) return String.fromCharCode(Number.parseInt(code.slice(1), 16));
    return /^[0-7]/.test(code) ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code);
  });
}

class Parser {
  private at = 0;
  private hereDocuments: { command: Command; end: string; isQuoted: boolean; stripsTabs: boolean }[] = [];

  constructor(private readonly source: string) {}

  private take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.source)?.[0];
    this.at += found?.length ?? 0;
    return found;
  }

  private require(pattern: RegExp, what: string): string {
    const found = this.take(pattern);
    if (found === undefined) throw new Error(`${what} is not closed`);
    return found;
  }

  /** Reads to the end, or to the bracket that closes a substitution. */
  script(isInner = false): Command[] {
    const commands: Command[] = [];
    const begin = (after: string): Command => {
      commands.push({ after, words: [], redirections: [], inner: [] });
      return commands.at(-1) as Command;
    };
    let command = begin(";");
    let depth = 0;
    while (this.at < this.source.length) {
      if (this.take(/[ \t]+|\\\n|#[^\n]*/y) || this.redirection(command)) continue;
      const operator = this.take(/&&|\|[|&]?|[;&()\n]/y);
      if (!operator) {
        command.words.push(this.word(command));
        continue;
      }
      if (operator === "\n") this.readHereDocuments();
      if (operator === ")" && isInner && depth === 0) return commands;
      depth += operator === "(" ? 1 : operator === ")" ? -1 : 0;
      // `a |` goes on after a line break or into a bracket.
      const isEmpty = !command.words.length && !command.redirections.length && !command.input;
      if (!isEmpty || !"(\n".includes(operator)) command = begin(operator);
    }
    if (isInner) throw new Error("a $( is not closed");
    return commands;
  }

  private redirection(command: Command): boolean {
    const operator = this.take(/(\d*|&)(<<<|<<-?|>>|>\||<>|[<>]&?)(?!\()/y)?.replace(/^\d+/, "");
    if (!operator) return false;
    this.take(/([ \t]|\\\n)+/y);
    const target = this.word(command);
    const text = target.map((piece) => ("text" in piece ? piece.text : `$${piece.variable}`)).join("");
    if (operator === "<<<") command.input = target;
    else if (operator.startsWith("<<")) {
      const isQuoted = target.some((piece) => piece.isQuoted);
      this.hereDocuments.push({ command, end: text, isQuoted, stripsTabs: operator === "<<-" });
    } else if (!(operator.endsWith("&") && /^(\d+|-)$/.test(text)))
      command.redirections.push({ writes: operator.includes(">"), target });
    return true;
  }

  private readHereDocuments(): void {
    for (const { command, end, isQuoted, stripsTabs } of this.hereDocuments.splice(0)) {
      let text = "";
      for (;;) {
        // Without its last line this may be no here-document at all, as in $((1 << 2)), and would hide what follows.
        const line = this.require(/[^\n]*\n|[^\n]+/y, "a here-document");
        if (line.replace(stripsTabs ? /^\t+|\n$/g : /\n$/, "") === end) break;
        text += line;
      }
      command.input = isQuoted ? [{ text, isQuoted }] : new Parser(text).quoted(command, undefined);
    }
  }

  private word(command: Command): Word {
    const word: Word = [];
    for (;;) {
      if (this.take(/\\\n/y)) continue;
      const plain = this.take(/[^ \t\n;&|()<>'"\\$`]+/y);
      if (plain) word.push({ text: plain, isQuoted: false });
      else if (this.take(/\\/y)) word.push({ text: this.take(/./sy) ?? "", isQuoted: true });
      else if (this.take(/'/y)) word.push({ text: this.require(/[^']*'/y, "a quote").slice(0, -1), isQuoted: true });
      else if (this.take(/\$'/y))
        word.push({ text: decodeAnsi(this.require(/(\\.|[^'\\])*'/sy, "a quote").slice(0, -1)), isQuoted: true });
      else if (this.take(/\$?"/y)) word.push(...this.quoted(command, '"'));
      else {
        const piece = this.expansion(command, false);
        if (!piece && !word.length) throw new Error("a word is missing");
        if (!piece) return word;
        word.push(piece);
      }
    }
  }

  /** Reads text in which only expansions count, up to `closer` or else to the end. */
  private quoted(command: Command, closer: string | undefined): Word {
    const word: Word = [{ text: "", isQuoted: true }];
    while (this.source[this.at] !== closer) {
      if (this.at >= this.source.length) throw new Error(`a ${closer} is missing`);
      const escaped = this.take(/\\[$`"\\\n]/y);
      const piece = escaped ? undefined : this.expansion(command, true);
      word.push(
        piece ?? { text: escaped?.slice(1).replace("\n", "") ?? this.take(/.[^$`"\\}]*/sy) ?? "", isQuoted: true },
      );
    }
    this.at++;
    return word;
  }

  private expansion(command: Command, isQuoted: boolean): Piece | undefined {
    const variable = this.take(/\$[a-z_]\w*|\$\{[a-z_]\w*\}/iy);
    if (variable) return { variable: variable.replace(/[${}]/g, ""), isQuoted };
    if (this.take(/\$\(\([^()$`]*\)\)/y)) return { text: "0", isQuoted };
    if (this.take(isQuoted ? /\$\(/y : /[$<>]\(/y)) command.inner.push(this.script(true));
    else if (this.take(/`/y)) {
      const script = this.require(/(\\.|[^`\\])*`/sy, "a backtick").slice(0, -1);
      command.inner.push(parseScript(script.replace(/\\([`$\\])/g, "$1")));
    } else if (this.take(/\$\{/y)) this.quoted(command, "}");
    else if (!this.take(/\$[\d@*#?$!-]/y)) return this.take(/\$/y) ? { text: "$", isQuoted } : undefined;
    return { text: UNKNOWN, isQuoted };
  }
}

export function parseScript(source: string): Command[] {
  return new Parser(source).script();
}
