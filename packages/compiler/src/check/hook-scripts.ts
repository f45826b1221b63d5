import type { ReadingHost, Report } from "@hostpack/host-kit/read";
import { eventOf, reportHeldPipes, reportIdleExit, reportLongContext } from "./hook-findings";
import type { Launched } from "./launched";

// What a hook's own text gives away. Each pattern is narrow, since `--run` finds the rest.

/** Names that authors guess for the event's fields. Every host sends those on stdin. */
const GUESSED_INPUT =
  /^(?:[A-Z]+_)?(?:TOOL_(?:INPUT|NAME|OUTPUT|RESULT|RESPONSE|ARGS|PARAM)\w*|USER_PROMPT|HOOK_(?:INPUT|EVENT\w*))$|^tool_(?:input|name|response)$/;
/** In a line with no script, nothing else can have set these. */
const GUESSED_IN_LINE = /^(?:FILE|FILE_?PATHS?|file|file_path|COMMAND|PROMPT)$/;
const VARIABLE =
  /\$\{?(?:env:)?(\w+)(:?[-=][^}])?|(?:process\.env\.|(?:env|environ|ENV)\[["']|(?:environ\.get|getenv)\(["'])(\w+)/g;
const READS_STDIN = /stdin|STDIN|\$\(\s*(?:cat|jq [^|)]*)\s*\)|readFileSync\(0|^\s*read\s/m;
const REFUSAL = /\b(?:block(?:ed|ing)|denied|forbidden|not allowed|refus\w+)\b[^\n]*(?:\n[^\n]*){0,3}?\bexit[ (]1\b/i;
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
  const readIn = (text: string): string[] =>
    [...text.matchAll(VARIABLE)].flatMap(([, shell, fallback, other]) => (fallback ? [] : (shell ?? other ?? [])));
  const names = [
    ...readIn(line.replace(/'[^']*'/g, (quoted) => (/\bjq\b/.test(line) ? "" : quoted))).filter(
      (name) => isUnset(name) || GUESSED_IN_LINE.test(name),
    ),
    // A script that reads stdin has these only as a fallback.
    ...(READS_STDIN.test(all) ? [] : code.flatMap(readIn).filter(isUnset)),
  ];
  const isAssigned = (name: string): boolean =>
    new RegExp(`(?<![\\w.$-])${name}\\s*=(?!=)|\\b(?:read|for|const|let|var|local)\\b[^\\n;$=]*\\b${name}\\b`).test(
      all,
    );
  const unset = [...new Set(names)].filter((name) => !isAssigned(name)).map((name) => `$${name}`);
  if (unset.length === 0) return;
  const message = `${subject} reads ${new Intl.ListFormat("en").format(unset)}, which no host sets. A hook's input comes on stdin.`;
  report.warning("variable-unset", message, "Read the JSON from stdin, as with `jq -r .tool_input.command`.", place);
}

function backgroundChild(shellText: string): string | undefined {
  const text = withoutComments(shellText).replace(/"[^"\n]*"|'[^'\n]*'/g, (quoted) => quoted.replace(/[;&|#()]/g, " "));
  if (/\b(?:wait|kill)\b|\bexec\s+[\d&]?>/.test(text)) return undefined;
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
  if (host.reader.checks.blocksOnlyOnExit2?.(hook) && REFUSAL.test(all) && !OTHER_WAY_TO_BLOCK.test(all))
    reportIdleExit(host, launched, 1, report);

  const shellTexts = [...(hook.args ? [] : [line]), ...scripts.filter(isShell).map(({ text }) => text)];
  const child = shellTexts.map(backgroundChild).find(Boolean);
  if (child) reportHeldPipes(hosts, launched, `\`${child.slice(0, 60)}\``, report);

  const printed = /^cat [^|;&>]+$/.test(line) && (event === "SessionStart" || event === "UserPromptSubmit");
  const text = scripts.map(({ path }) => new TextDecoder().decode(report.tree.file(path)?.data)).join("");
  if (printed && !text.startsWith("{")) reportLongContext(host, launched, text.trim().length, report);
}
