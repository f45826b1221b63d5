import type { Placeholder, ProsePart } from "@hostpack/core";
import type { Packing } from "@hostpack/host-kit";
import { neverFailing } from "./inline-command";

/** What Claude Code 2.1.358 fills in or runs in Markdown, and no other host does. */
export const CLAUDE_SYNTAX = /\$ARGUMENTS\b|\$\{(?:CLAUDE_[A-Z_]+|user_config\.\w+)\}|(?<=^|\s)!`[^`\n]+`/g;

/** Claude Code 2.1.358 runs these even inside an ordinary code fence, the second only after a blank. */
const INLINE_COMMAND = /```!(?:\s*\n)?(.*?)```|(?<=^|\s)!`([^`]+)`/gs;

export function inlineCommands(text: string): { command: string; index: number; length: number }[] {
  const found = [...text.matchAll(INLINE_COMMAND)].map(({ 0: { length }, 1: fenced, 2: inline, index }) => ({
    command: fenced ?? inline ?? "",
    index,
    length,
  }));
  return found.filter(({ command }) => command.trim());
}

/** Filled in even after a backslash. */
const UNESCAPABLE =
  /\$\{(?:CLAUDE_(?:PLUGIN_ROOT|PLUGIN_DATA|PROJECT_DIR|SKILL_DIR|SESSION_ID|EFFORT)|user_config\.\w+)\}/;

/** A backslash before a longer word, such as `$whoever` beside an argument `who`, would stay in the text. */
function argumentPattern({ arguments: names }: ProsePart): string {
  return `\\$(?=${["\\d", "ARGUMENTS", ...names.map((name) => `${name}(?![\\w[])`)].join("|")})`;
}

function escapeLiteral(text: string, part: ProsePart): string {
  return text
    .replace(new RegExp(`(?<!\\\\)${argumentPattern(part)}`, "g"), "\\$")
    .replace(/(?<![\p{L}\\`])!(?=`)|(?<=```)!/gu, "\\!");
}

function placeholder(piece: Placeholder, next: unknown, part: ProsePart): string {
  if (piece.kind === "raw") return piece.text;
  if (piece.kind === "shell") {
    const command = neverFailing(piece.command);
    return /[`\n]/.test(command) ? `\n\`\`\`!\n${command}\n\`\`\`\n` : `!\`${command}\``;
  }
  if (!piece.name) return "$ARGUMENTS";
  // `$file` followed by a letter would be another name.
  const runsOn = typeof next === "string" && /^[\w[]/.test(next);
  return runsOn ? `$ARGUMENTS[${part.arguments.indexOf(piece.name)}]` : `$${piece.name}`;
}

function joinNeighbours(pieces: readonly (string | Placeholder)[]): (string | Placeholder)[] {
  const joined: (string | Placeholder)[] = [];
  for (const piece of pieces) {
    const last = joined.at(-1);
    if (typeof piece === "string" && typeof last === "string") joined[joined.length - 1] = last + piece;
    else if (piece !== "") joined.push(piece);
  }
  return joined;
}

/** Writes a skill's, command's or agent's text so that the host fills in the placeholders and nothing else. */
export function joinForClaude(packing: Packing, pieces: readonly (string | Placeholder)[], part: ProsePart): string {
  // An agent's text has variables filled in, but no arguments or inline commands.
  const takesArguments = part.kind !== "agent";
  const texts = joinNeighbours(pieces).map((piece, index, all) => {
    if (typeof piece !== "string") {
      const before = all[index - 1];
      // An inline command runs only after a blank.
      const gap = piece.kind === "shell" && before && !/\s$/.test(typeof before === "string" ? before : "") ? " " : "";
      return gap + placeholder(piece, all[index + 1], part);
    }
    const backslashed = takesArguments ? new RegExp(`\\\\${argumentPattern(part)}\\w+`).exec(piece) : null;
    const found = (UNESCAPABLE.exec(piece) ?? backslashed)?.[0];
    if (found) {
      const message = `Claude Code changes ${found} in the ${part.kind} ${part.name}, and has no escape for it.`;
      packing.warn("text-interpreted", part.file, message, "Reword it, or wrap it in md.raw() if you mean that.");
    }
    return takesArguments ? escapeLiteral(piece, part) : piece;
  });
  return texts.join("");
}
