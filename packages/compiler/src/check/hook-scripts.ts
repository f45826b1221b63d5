import type { ReadingHost, Report } from "@hostpack/host-kit/read";
import { eventOf, reportHeldPipes, reportIdleExit, reportLongContext } from "./hook-findings";
import type { Launched } from "./launched";

// What a hook's own text gives away. Each pattern is narrow, since `--run` finds the rest.

/** Names that authors guess for the event's fields. Every host sends those on stdin. */
const GUESSED_INPUT =
  /^(?:[A-Z]+_)?(?:TOOL_(?:INPUT|NAME|OUTPUT|RESULT|RESPONSE|ARGS|PARAM)\w*|USER_PROMPT|LAST_(?:ASSISTANT_)?MESSAGE|HOOK_(?:INPUT|EVENT\w*))$|^tool_(?:input|name|response)$/;
/** In a line with no script, nothing else can have set these. */
const GUESSED_IN_LINE = /^(?:FILE|FILE_?PATHS?|file|file_path|COMMAND|PROMPT)$/;
const VARIABLE =
  /\$\{?(?:env:)?(\w+)(:?[-=][^}])?|(?:process\.env\.|(?:env|environ|ENV)\[["']|(?:environ\.get|getenv)\(["'])(\w+)/g;
const DESTRUCTURED = /\{([^{}]*)\}\s*=\s*process\.env\b/g;
const READS_STDIN = /stdin|STDIN|\$\(\s*(?:cat|jq [^|)]*)\s*\)|readFileSync\(0|^\s*read\s/m;
const REFUSAL = /\b(?:block(?:ed|ing)|denied|forbidden|not allowed|refus\w+)\b[^\n]*(?:\n[^\n]*){0,3}?\bexit[ (]1\b/i;
/** A match on the call that leads straight to a complaint and exit code 1. */
const GUARD =
  /\b(?:el)?if\b(?![^\n]*(?:[ (]!|\bnot\b))[^\n]*(?:\bgrep\b|=~|== \*|\.(?:test|includes|match|search|(?:starts|ends)[wW]ith)\()(?:[^\n]*\n){0,2}?[^\n]*(?:>&2|stderr|console\.error)(?:[^\n]*\n){0,2}?[^\n]*\bexit[ (]1\b/;
const OTHER_WAY_TO_BLOCK = /\bexit[ (]2\b|exitCode|return 2|[dD]ecision/;
const BACKGROUND = /(?:^|[;\n(]|&&|\|\|)[ \t]*([^;&|\n#()]+?(?:\d?>&\d[^;&|\n]*|&>[^;&|\n]*)*)[ \t]&(?![&>])/g;

const withoutComments = (text: string): string => text.replace(/^[ \t]*(?:#|\/\/).*$/gm, "");
const isShell = ({ path, text }: Launched["scripts"][number]): boolean =>
  /\.(?:ba|z)?sh$/.test(path) || /^#!.*sh\b/.test(text);

function checkVariables(host: ReadingHost, { subject, line, scripts, place }: Launched, report: Report): void {
  const code = scripts.filter(({ path }) => !/\.(?:md|txt|json)$/.test(path)).map(({ text }) => withoutComments(text));
  const all = [line, ...code].join("\n");
  const isUnset = (name: string): boolean =>
    GUESSED_INPUT.test(name) || host.reader.checks.unsetVariables?.test(name) === true;
  // A default stands in for a variable of the user's, but never for the event.
  const readIn = (text: string): string[] => [
    ...[...text.matchAll(VARIABLE)].flatMap(([, shell = "", fallback, other]) =>
      fallback && (!GUESSED_INPUT.test(shell) || fallback.endsWith("$") || READS_STDIN.test(all))
        ? []
        : (other ?? shell),
    ),
    ...[...text.matchAll(DESTRUCTURED)].flatMap(([, names = ""]) => names.match(/\b[A-Z_]+\b/g) ?? []),
  ];
  const names = [
    ...readIn(line.replace(/'[^']*'/g, (quoted) => (/\bjq\b/.test(line) ? "" : quoted))).filter(
      (name) => isUnset(name) || GUESSED_IN_LINE.test(name),
    ),
    // A script that reads stdin has these only as a fallback.
    ...(READS_STDIN.test(all) ? [] : code.flatMap(readIn).filter(isUnset)),
  ];
  const isAssigned = (name: string): boolean =>
    new RegExp(`(?<![\\w.$-])${name}\\s*=(?!=)|\\b(?:read|for|const|let|var|local)\\b[^\\n;$={]*\\b${name}\\b`).test(
      all,
    );
  const unset = [...new Set(names)].filter((name) => !isAssigned(name)).map((name) => `$${name}`);
  if (unset.length === 0) return;
  const message = `${subject} reads ${new Intl.ListFormat("en").format(unset)}, which no host sets. A hook's input comes on stdin.`;
  report.warning("variable-unset", message, "Read the JSON from stdin, as with `jq -r .tool_input.command`.", place);
}

function backgroundChild(shellText: string): string | undefined {
  const text = withoutComments(shellText)
    .replace(/<<-?\s*["']?(\w+)["']?(.*)\n[\s\S]*?^\s*\1$/gm, "$2")
    .replace(/"[^"]*"|'[^']*'/g, (quoted) => quoted.replace(/[;&|#()]/g, " "));
  // The script waits, or redirects itself or a whole group.
  if (/\b(?:wait|kill)\b|(?:\bexec\s|[)}]|\bdone)\s*[\d&]?>/.test(text)) return undefined;
  const isQuiet = (child: string): boolean => /&>/.test(child) || (/(?<![2&])>(?!&)/.test(child) && /2>/.test(child));
  return [...text.matchAll(BACKGROUND)].map(([, child = ""]) => child.trim()).find((child) => !isQuiet(child));
}

/** `hosts` are all that install the plugin's layout. */
export function checkHookScript(
  host: ReadingHost,
  hosts: readonly ReadingHost[],
  launched: Launched,
  report: Report,
): void {
  const { hook, line, scripts } = launched;
  if (!hook || hook.launcher || line.length > 8000) return;
  checkVariables(host, launched, report);
  if (hook.value.async) return;

  const event = eventOf(host, hook);
  const all = [line, ...scripts.map(({ text }) => withoutComments(text))].join("\n");
  const refuses = REFUSAL.test(all) || GUARD.test(all.replace(/^.{400,}$/gm, ""));
  if (host.reader.checks.blocksOnlyOnExit2?.(hook) && refuses && !OTHER_WAY_TO_BLOCK.test(all))
    reportIdleExit(host, launched, 1, report);

  const shellTexts = [...(hook.args ? [] : [line]), ...scripts.filter(isShell).map(({ text }) => text)];
  const child = shellTexts.map(backgroundChild).find(Boolean);
  if (child) reportHeldPipes(hosts, launched, `\`${child.slice(0, 60)}\``, report);

  const printed = /^cat [^|;&>]+$/.test(line) && (event === "SessionStart" || event === "UserPromptSubmit");
  const text = scripts.map(({ path }) => new TextDecoder().decode(report.tree.file(path)?.data)).join("");
  if (printed && !text.startsWith("{")) reportLongContext(host, launched, text.trim().length, report);
}
