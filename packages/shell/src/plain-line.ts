// Most lines are plain words, quotes, pipes and lists. Compiling the full parser adds a quarter to a guard's start-up,
// so these are read here, into the same tree. A test holds the two to the same results.
import type { ParsedScript } from "unbash";

/** An operator, a redirection or a word, after any blanks. A double quote holds nothing that the shell would expand. */
const TOKEN =
  /[ \t]*(?:(&&|\|\||[|;\n]|$)|([12]?)(>>|>&|>|<)|((?:[\w@%+=:,./~*?-]|'[^']*'|"(?:[^"$`\\]|\\[^"$`\\\n])*")+))/y;
/** The shell reads what follows these by other rules. */
const KEYWORDS =
  "alias case coproc declare do done elif else esac export fi for function if in local readonly select then time typeset until while";
/** Longer lines are rare, and one word of millions of characters would overflow the pattern's stack. */
const MAX_LENGTH = 10_000;

/** Has the fields that our walk reads, and no positions. */
type Node = { type: string; [field: string]: unknown };

function wordNode(text: string): Node {
  const parts: Node[] = [];
  for (let at = 0, end = 0; at < text.length; at = end) {
    const first = text.charAt(at);
    if (first === "'" || first === '"') {
      end = text.indexOf(first, at + 1) + 1;
      parts.push({ type: "SingleQuoted", value: text.slice(at + 1, end - 1) });
    } else {
      while (end < text.length && text[end] !== "'" && text[end] !== '"') end++;
      parts.push({ type: "Literal", text: text.slice(at, end) });
    }
  }
  return { type: "Word", text, parts };
}

/** Gives nothing for a line that has anything else in it, or a mistake. */
export function parsePlainLine(line: string): ParsedScript | undefined {
  if (line.length > MAX_LENGTH) return undefined;
  const statements: Node[] = [];
  let list: { commands: Node[]; operators: string[] } = { commands: [], operators: [] };
  let piped: Node[] = [];
  let words: Node[] = [];
  let redirects: Node[] = [];
  let open: Node | undefined;
  TOKEN.lastIndex = 0;
  for (let token = TOKEN.exec(line); token; token = TOKEN.exec(line)) {
    const [, operator, descriptor, redirection, word] = token;
    if (word) {
      // A number that touches a redirection is its descriptor.
      if (line[TOKEN.lastIndex] === "<" || line[TOKEN.lastIndex] === ">") return undefined;
      if (!words.length && (word.includes("=") || ` ${KEYWORDS} `.includes(` ${word} `))) return undefined;
      if (open?.operator === ">&" && word !== "1" && word !== "2") return undefined;
      if (open) open.target = wordNode(word);
      else words.push(wordNode(word));
      open = undefined;
    } else if (open || !words.length) {
      return undefined;
    } else if (redirection) {
      const from = descriptor ? { type: "FileDescriptor", value: Number(descriptor) } : undefined;
      open = { type: "Redirect", operator: redirection, descriptor: from };
      redirects.push(open);
    } else {
      piped.push({ type: "Command", prefix: [], name: words[0], args: words.slice(1), redirects });
      words = [];
      redirects = [];
      if (operator === "|") continue;
      list.commands.push(piped.length > 1 ? { type: "Pipeline", commands: piped } : (piped[0] as Node));
      piped = [];
      if (operator === "&&" || operator === "||") {
        list.operators.push(operator);
        continue;
      }
      statements.push(list.operators.length ? { type: "AndOr", ...list } : (list.commands[0] as Node));
      list = { commands: [], operators: [] };
      if (TOKEN.lastIndex === line.length) return { type: "Script", commands: statements } as unknown as ParsedScript;
    }
  }
  return undefined;
}
