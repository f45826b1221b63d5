import { nativeBut, type ProsePart, type Skill, someOf } from "@hostpack/core";
import type { Packing } from "@hostpack/host-kit";

// Claude Code 2.1.358 refuses a whole skill when an inline command exits non-zero or needs approval. It judges each
// simple command of the line by itself, and cannot judge a substitution, a group or a path outside the project.

const QUOTED = /'[^'\n]*'|"(?:\$\{CLAUDE_\w+\}|[^"$`\\\n])*"/g;
const SEPARATOR = /&&|\|\||[|;\n]/g;
const QUIETING = / 2>(?:&1|\/dev\/null)(?!\S)/g;
const PLAIN_WORDS = /^ *[\w./][\w ./:=@%+,~^-]*$/;
/** A `*` would make the rule grant more than this command, and the host fills in arguments before it judges. */
const BEYOND_A_RULE = /\*|\$(?:\d|ARGUMENTS)|^cd\b|(?:^|[\s="'])(?:[/~]|\.\.(?:[/\s"']|$))/;
/** It splits the list of rules at a space or comma after any closing parenthesis. */
const SPLITS_A_RULE = /\)[^(]*[ ,]/;
const GIT_WORD =
  "(?:--(?:short|porcelain|branch|oneline|stat|cached|staged|name-only|abbrev-ref)|-[sn]|-\\d+|\\w[\\w./~-]*)";
/** It runs these unasked. They get no rule, since a skill that grants anything must itself be approved. */
const NEEDS_NO_RULE = new RegExp(
  `^(?:git (?:status|log|diff|show|rev-parse)(?: ${GIT_WORD})*|git branch --show-current|pwd|date|true|echo(?: \\w+)*|(?:ls|cat|head|tail|wc)(?: (?:-[lan]+|-\\d+|\\w[\\w./-]*))*)$`,
);

function hasBalancedParentheses(text: string): boolean {
  const inner = text.replace(/\([^()]*\)/g, "");
  return inner === text ? !/[()]/.test(text) : hasBalancedParentheses(inner);
}

/** The simple commands of a line; nothing when exact permission rules cannot cover it. */
function simpleCommands(line: string): string[] | undefined {
  const blank = (text: string): string => "_".repeat(text.length);
  const text = line.trim().replace(QUIETING, "");
  const masked = text.replace(QUOTED, blank);
  const commands: string[] = [];
  let start = 0;
  for (const { index, 0: separator } of `${masked};`.matchAll(SEPARATOR)) {
    const command = text.slice(start, index).trim();
    if (!PLAIN_WORDS.test(masked.slice(start, index)) || BEYOND_A_RULE.test(command)) return undefined;
    commands.push(command);
    start = index + separator.length;
  }
  return commands.every((each) => hasBalancedParentheses(each) && !SPLITS_A_RULE.test(each)) ? commands : undefined;
}

/** The command, made to succeed, so that the model reads its failure and the rest of the text. */
export function neverFailing(command: string): string {
  // A line that is not plain may end in a comment or a here-document.
  return simpleCommands(command) ? `${command.trim()} || echo "[the command failed]"` : `${command}\ntrue`;
}

function grantsEveryCommand(part: ProsePart): boolean {
  const written = [part.blocks.claude?.["allowed-tools"] ?? part.frontmatter["allowed-tools"]].flat().join(" ");
  return !!(part as Skill).allowedTools?.includes("shell") || /(?:^|[\s,])Bash(?:\(\*\))?(?:$|[\s,])/.test(written);
}

/** The permission rules that the part's `md.shell` commands need. It reports those that no exact rule can cover. */
export function inlineGrants(packing: Packing, part: ProsePart): string[] {
  if (grantsEveryCommand(part)) return [];
  const lines = (part.body[packing.box.name] ?? []).flatMap((piece) =>
    typeof piece === "object" && piece.kind === "shell" ? [piece.command] : [],
  );
  const needed = lines.flatMap((line) => {
    const commands = simpleCommands(line);
    if (commands) return commands.filter((command) => !NEEDS_NO_RULE.test(command));
    const message = `Claude Code may refuse the whole ${part.kind} ${part.name}, since no exact permission covers its inline command: ${line}`;
    const fix = `Use plain words and quotes, with no variable, wildcard, parenthesis, redirection or path outside the project. Or grant every command with claude: { "allowed-tools": "Bash" }.`;
    packing.warn("inline-command-unapproved", part.file, message, fix);
    return [];
  });
  const rules = [...new Set(needed)].map((command) => `Bash(${command})`);
  const cost = `the ${part.kind} grants itself ${someOf(rules)}, so the user is asked before the model may load it`;
  if (rules.length) packing.report(part, nativeBut(cost), { option: "the inline command" });
  return rules;
}
