import { posix } from "node:path";
import type { FoundMarkdown, FoundSkill, Place, Report, Word } from "@hostpack/host-kit/read";
import { asTexts, bodyLines, checkLaunch, insidePath, scriptOf, splitCommands } from "@hostpack/host-kit/read";
import { lineAt } from "@hostpack/text";
import { parseRule, patternCovers, splitRules } from "../../permission-rules";
import { inlineCommands } from "../../syntax";
import { LAUNCH_RULES } from "./servers";

// Claude Code 2.1.358 refuses a whole skill when one of its inline commands needs approval or exits non-zero.

/** What it may run unasked. In doubt a program is listed, so that a working skill is not reported. */
const UNASKED = new RegExp(
  `^(?:${`\\[+ arch base64 basename cal cat cd cmp column comm cut date df diff dirname du echo expand expr false fd file find
  fmt fold free getconf grep egrep fgrep groups head hexdump history hostname id jq locale ls lsof man md5sum nl nproc od
  paste pgrep pr printf ps pwd readlink realpath rev rg sed seq sha\\d+sum sleep sort ss stat strings tac tail test timeout tr tree
  true tsort type uname uniq uptime wc which whoami xargs : \\} fi elif for while done case esac`
    .split(/\s+/)
    .join("|")})(?: |$)|^(?:node|python3?|claude) (?:-v|--version)$|^docker (?:ps|images|logs|inspect)\\b` +
    "|^git (?!(?:-C|add|am|apply|checkout|cherry-pick|clean|clone|commit|fetch|init|merge|mv|pull|push|rebase|reset|restore|revert|rm|switch)(?: |$))",
);
/** One simple command as written, since rules are held against the text with its quotes. */
const SIMPLE_COMMAND = /(?:"(?:[^"\\]|\\.)*"|'[^']*'|\\.|[<>]&|&>|[^"'\\;&|\n])+/gs;
const REDIRECTION = /\s*(?:\d|&)?>>?\s*\S+/g;
const FILE_READER = /^(?:cat|head|tail|ls|wc)$/;
const OUTSIDE_PROJECT = /^(?:\$\{CLAUDE_(?:PLUGIN_ROOT|PLUGIN_DATA|SKILL_DIR)\}|~\/|\$HOME\/)/;
const GUESSED_FOLDER = /(\{baseDir\}|\$\{?(?:SKILL_(?:DIR|ROOT|PATH)|PLUGIN_DIR)\}?)"?\/([\w./-]+)/g;
const LONGEST_COMMAND = 8000;

const shown = (command: string): string => `\`${command.trim().split("\n", 1)[0]?.slice(0, 80)}\``;

/** Why the command needs an approval that the part does not give, as a clause, and what to do. */
function permissionFault(command: string, { frontmatter }: FoundMarkdown): [cause: string, fix: string] | undefined {
  const rules = asTexts(frontmatter["allowed-tools"])
    .flatMap(splitRules)
    .flatMap((text) => parseRule(text) ?? []);
  const patterns = rules.filter(({ tool }) => tool === "Bash").map(({ pattern }) => pattern || "*");
  if (patterns.includes("*") || command.includes("<<")) return undefined;
  const everything = "or allow every command with `allowed-tools: Bash`.";
  if (/\$\((?!\()/.test(command.replace(/'[^']*'/g, "")))
    return ["no rule in `allowed-tools` can cover its $(…)", `Move the line into a script, ${everything}`];
  for (const [reader, ...args] of splitCommands(command)) {
    const outside = FILE_READER.test(reader?.text ?? "") && args.find(({ text }) => OUTSIDE_PROJECT.test(text));
    if (outside)
      return [`${reader?.text} may not read outside the project`, `Tell the model to read the file, ${everything}`];
  }
  const uncovered = (command.replace(/\\\n\s*/g, "").match(SIMPLE_COMMAND) ?? [])
    .map((each) => each.replace(/^[\s({!]*(?:(?:if|then|else|do)\s+)*|[\s)]+$/g, ""))
    .filter((each) => each && !/^#|^\w+=/.test(each))
    .find((each) => {
      const forms = [each, each.replace(REDIRECTION, ""), each.replace(/^"([^"\s]*)"/, "$1")];
      return !forms.some((form) => UNASKED.test(form) || patterns.some((pattern) => patternCovers(pattern, form)));
    });
  if (uncovered === undefined) return undefined;
  const program = /^(?:"[^"]*"|\S)+/.exec(uncovered)?.[0];
  return ["`allowed-tools` does not cover it", `Add Bash(${program} *) to \`allowed-tools\`, ${everything}`];
}

/** When a command that decides the line's exit code fails in the ordinary course of things. */
function failsWhen(command: string): string | undefined {
  const last = command.trim().split(/[;\n]/).at(-1) ?? "";
  if (last.includes("||")) return undefined;
  const deciding = last.split("&&").flatMap((pipeline) => splitCommands(pipeline).slice(-1));
  for (const [program, ...args] of deciding.map((words) => words.map(({ text }) => text))) {
    const [operand] = args.filter((arg) => !/^-|^\d+$/.test(arg));
    if (program === "git" && operand && !/^(?:config|version|help|init|clone)$/.test(operand))
      return "outside a git repository";
    if (program === "gh" && /^(?:pr|issue|repo|run|api)$/.test(operand ?? "")) return "where gh is not signed in";
    if (program === "which") return `where ${operand} is not installed`;
    if (FILE_READER.test(program ?? "") && operand && !/^\$\{CLAUDE_|^\.\/?$/.test(operand))
      return `where there is no ${operand}`;
  }
  return undefined;
}

function checkPaths(command: string, folder: string | undefined, place: Place, report: Report): void {
  const subject = "The inline command";
  const rooted = command
    .replaceAll("${CLAUDE_SKILL_DIR}", () => (folder ? `\${CLAUDE_PLUGIN_ROOT}/${folder}` : "$UNFILLED"))
    // Nothing fails with a command in the background.
    .replace(/ &\s*$/, " || true")
    // These are reported for the text as a whole.
    .replace(/\$CLAUDE_PLUGIN_ROOT|\$\{PLUGIN_ROOT\}/g, "$$UNFILLED");
  checkLaunch({ subject, command: rooted, place }, LAUNCH_RULES, report);
  for (const [, written, path = ""] of command.matchAll(GUESSED_FOLDER)) {
    if (command.includes(`${/\w+/.exec(written ?? "")?.[0]}=`)) continue;
    if (!report.tree.file(posix.join(folder ?? ".", path)) && !report.tree.file(path)) continue;
    const message = `${subject} uses ${written}, which Claude Code does not fill in.`;
    report.warning("variable-unfilled", message, "Write ${CLAUDE_SKILL_DIR} or ${CLAUDE_PLUGIN_ROOT}.", place);
  }
  if (folder === undefined || folder === "." || /\bcd\s/.test(command)) return;
  const started = (words: Word[]): Word[] => [scriptOf(words), words[0]].flatMap((word) => word ?? []);
  for (const { text } of splitCommands(command).flatMap(started)) {
    if (!/[./]/.test(text) || !report.tree.file(insidePath(posix.join(folder, text)) ?? "")) continue;
    const message = `${subject} runs ${text}, which Claude Code looks for in the user's project and not in the skill's folder.`;
    report.error("path-relative", message, "Start the path with ${CLAUDE_SKILL_DIR}/.", place);
  }
}

export function checkInlineCommands(part: FoundMarkdown | FoundSkill, report: Report): void {
  const commands = inlineCommands(part.body).filter(({ command }) => command.length <= LONGEST_COMMAND);
  if (commands.length === 0 || part.frontmatter.shell === "powershell") return;
  const folder = "folder" in part ? part.folder : undefined;
  const kind = folder ? "skill" : "command";
  const fences = new Map(bodyLines(part).map(({ line, fence }) => [line, fence]));
  const uses = commands.map(({ command, index }) => {
    const line = part.bodyLine + lineAt(part.body, index) - 1;
    return {
      command,
      place: { file: part.file, line },
      fence: fences.get(line),
      denied: permissionFault(command, part),
    };
  });
  const isRefused = uses.some(({ fence, denied }) => fence !== undefined && denied);
  for (const { command, place, fence, denied } of uses) {
    const failing = failsWhen(command);
    if (fence !== undefined && (denied || /^(?:md|markdown|ya?ml)$/.test(fence))) {
      const outcome = isRefused
        ? ` The ${kind} then fails to load, since \`allowed-tools\` does not cover its samples.`
        : "";
      const message = `Claude Code runs the inline command ${shown(command)}, although it stands in a fenced sample.${outcome}`;
      const fix = "To show it without running it, put a backslash before the !, or move the sample to a side file.";
      report.warning("inline-command-in-sample", message, fix, place);
      continue;
    }
    checkPaths(command, folder, place, report);
    if (denied) {
      const message = `The ${kind} fails to load unless the user has allowed its inline command ${shown(command)}: ${denied[0]}.`;
      report.warning("inline-command-unapproved", message, denied[1], place);
    } else if (failing) {
      const message = `The ${kind} fails to load when its inline command ${shown(command)} exits non-zero, as it does ${failing}.`;
      report.warning("inline-command-fails", message, 'End the command with `|| echo "not available"`.', place);
    }
  }
}
