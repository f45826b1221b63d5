import type { Redirection } from "unbash";
import { publicWord } from "./reading";
import { argumentsOf, hereDocumentText, textOf, type WordContext } from "./words";

/** What goes through a pipe or comes in on stdin. */
export interface Stream {
  text: string;
  /** Otherwise `text` is a guess, and may be empty. */
  isSure: boolean;
}

export const UNKNOWN_STREAM: Stream = { text: "", isSure: false };

function follow(context: WordContext, redirection: Redirection): Stream {
  if (redirection.type === "HereDoc") return { text: hereDocumentText(context, redirection), isSure: true };
  const { operator, target } = redirection;
  if (!target) return UNKNOWN_STREAM;
  if (operator === "<<<") return { text: `${textOf(context, target)}\n`, isSure: true };
  // These lead to a command, or to another descriptor.
  const isCommand = target.parts?.length === 1 && target.parts[0]?.type === "ProcessSubstitution";
  for (const file of argumentsOf(context, target)) {
    if (isCommand || (operator.endsWith("&") && /^\d*-?$/.test(file.text))) continue;
    const folders = [...context.scope.folders];
    context.reading.redirections.push({ file: publicWord(file), writes: operator.includes(">"), folders });
  }
  return UNKNOWN_STREAM;
}

/** Lists the files that they open, and gives the stdin that they set, if they set one. */
export function redirect(context: WordContext, redirections: readonly Redirection[]): Stream | undefined {
  let input: Stream | undefined;
  for (const redirection of redirections) {
    const stream = follow(context, redirection);
    const { descriptor, operator } = redirection;
    if (descriptor ? descriptor.type === "FileDescriptor" && descriptor.value === 0 : operator.startsWith("<"))
      input = stream;
  }
  return input;
}
