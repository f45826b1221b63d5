import type { ShellWord } from "./types";

/** How a program reads its options. */
export interface Syntax {
  /** Every short option, as for getopt: `:` follows one that takes a value, and `::` one whose value is optional. */
  short: string;
  /** The long options that matter, in the same way, separated by spaces. Any other is taken to have no value. */
  long?: string;
  /** Options may also come after an operand. */
  permutes?: boolean;
}

export interface Options {
  /** By its letter, or by its full name. */
  given: Map<string, string | undefined>;
  operands: ShellWord[];
  /** A short option that `Syntax` lacks. It may take a value, which then passes for an operand. */
  stranger?: string;
}

export function readOptions(args: readonly ShellWord[], { short, long = "", permutes }: Syntax): Options {
  const options: Options = { given: new Map(), operands: [] };
  let at = 0;
  for (let word = args[at]; word; word = args[at]) {
    const isOption = word.text.startsWith("-");
    if (!isOption && !permutes) break;
    at++;
    if (word.text === "--") break;
    if (!isOption) options.operands.push(word);
    else if (word.text.startsWith("--")) {
      const [, start = "", value] = /^--([^=]*)(?:=(.*))?$/s.exec(word.text) ?? [];
      const known = long.split(" ").find((name) => name.startsWith(start)) ?? start;
      options.given.set(known.replace(/:+$/, ""), value ?? (/\w:$/.test(known) ? args[at++]?.text : undefined));
    } else {
      for (let index = 1; index < word.text.length; index++) {
        const letter = word.text.charAt(index);
        const colons = /\w/.test(letter) ? new RegExp(`${letter}(:*)`).exec(short)?.[1] : undefined;
        if (colons === undefined) options.stranger = `-${letter}`;
        const attached = colons && word.text.slice(index + 1);
        options.given.set(letter, attached || (colons === ":" ? args[at++]?.text : undefined));
        if (colons) break;
      }
    }
  }
  return { ...options, operands: [...options.operands, ...args.slice(at)] };
}
