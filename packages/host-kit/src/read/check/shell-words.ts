import { posix } from "node:path";

export interface Word {
  /** Without its quotes. */
  text: string;
  /** The parts of it that stand outside quotes. */
  bare: string;
}

const LONGEST_LINE = 8000;
const TOKEN = /(?:"(?:[^"\\]|\\.)*"|'[^']*'|\\.|[^\s"'\\;&|()<>])+|\d?>>?&?|[;&|()\n]/gs;
const QUOTED = /"((?:[^"\\]|\\.)*)"|'([^']*)'/gs;
const PREFIX = /^(?:\w+=.*|if|then|else|do|exec|env|nohup|command|time|!|\{)$/s;
const INTERPRETER = /^(?:node|bun|deno|tsx|python[\d.]*|py|bash|sh|zsh|ruby|perl|php|pwsh|powershell|uv|source|\.)$/;

/** The simple commands of a shell line, without redirections. It finds paths; it is no shell. */
export function splitCommands(line: string): Word[][] {
  const commands: Word[][] = [[]];
  // A line this long is an inline program, which names no file of its own.
  if (line.length > LONGEST_LINE) return [];
  let redirected = false;
  for (const [token] of line.matchAll(TOKEN)) {
    const current = commands.at(-1) ?? [];
    const isRedirection = /^\d?>/.test(token);
    const text = token.replace(QUOTED, "$1$2");
    if (/^[;&|()\n]$/.test(token)) commands.push([]);
    else if (!isRedirection && !redirected && !(current.length === 0 && PREFIX.test(text))) {
      current.push({ text, bare: outsideQuotes(token) });
    }
    redirected = isRedirection;
  }
  return commands.filter((words) => words.length > 0);
}

export function outsideQuotes(text: string): string {
  return text.length > LONGEST_LINE ? "" : text.replace(QUOTED, "");
}

/** The word that names the file an interpreter is to run. */
export function scriptOf([program, ...args]: readonly Word[]): Word | undefined {
  if (!INTERPRETER.test(posix.basename(program?.text ?? ""))) return undefined;
  if (args.some(({ text }) => /^-(?:[a-z]?c|e|m|p|-eval|-directory|-cwd|Command)$/.test(text))) return undefined;
  return args.find(({ text }) => !text.startsWith("-") && /\.\w{1,4}$|\$/.test(text));
}

/** The package that `npx`, `uvx` and their like would download, unless it is pinned to one version. */
export function unpinnedPackage(words: readonly Word[]): string | undefined {
  const texts = words.map(({ text }) => text);
  const launcher = /^(?:npx|bunx|uvx|pnpm dlx|yarn dlx|pipx run|npm exec)(?= )/.exec(texts.join(" "))?.[0];
  if (!launcher || texts.some((text) => /^--(?:no|no-install|offline)$/.test(text))) return undefined;
  const args = texts.slice(launcher.split(" ").length);
  const isPython = /^(?:uvx|pipx)/.test(launcher);
  const option = isPython ? /^--(?:from|spec)(?:=|$)/ : /^(?:-p|--package)(?:=|$)/;
  const named = args.findIndex((text) => option.test(text));
  const first = args.findIndex(
    (text, at) => !text.startsWith("-") && !/^(?:-p|--python|--with|--registry)$/.test(args[at - 1] ?? ""),
  );
  const spec =
    named !== -1 && (first === -1 || named < first) ? args[named]?.replace(option, "") || args[named + 1] : args[first];
  if (spec === undefined || /^[.$/]/.test(spec)) return undefined;
  return /.(?:@|==|#)(?:v?\d+\.\d+\.\d|[0-9a-f]{40})|==\d[\d.]*$/.test(spec) ? undefined : spec;
}
