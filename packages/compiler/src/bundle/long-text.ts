import { isAuthorFile } from "./line-table";
import { fileOfInput, readSource } from "./run-bundler";

/** Under any host's cap, so that most files need not be read. */
const WORTH_READING = 2000;
const COMMENT_OR_STRING =
  /\/\/.*|\/\*[\s\S]*?\*\/|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*'|`[^`\\]*(?:\\[\s\S][^`\\]*)*`/g;

export interface LongText {
  file: string;
  length: number;
}

function longestLiteral(source: string): number {
  const literals = (source.match(COMMENT_OR_STRING) ?? []).filter((token) => !token.startsWith("/"));
  return literals.reduce((most, literal) => Math.max(most, literal.replace(/\\(.)|\$\{[^}]*\}/gs, "$1").length - 2), 0);
}

/** The longest text that is written out in a program: an imported text file, or a string in the author's code. */
export function longestText(dir: string, sizes: ReadonlyMap<string, number>): LongText | undefined {
  const texts = [...sizes].flatMap(([input, bytes]) => {
    const real = bytes > WORTH_READING && fileOfInput(dir, input);
    const isText = /^text:|\.(md|txt)$/.test(input);
    if (!real || !(isText || isAuthorFile(input))) return [];
    const source = readSource(dir, real);
    return [{ file: input.replace(/^text:/, ""), length: isText ? source.length : longestLiteral(source) }];
  });
  return texts.sort((a, b) => b.length - a.length)[0];
}
