// What a command starts in its turn, as far as its arguments tell.
import { readOptions } from "./options";
import { hasGap, isGap, type Reading } from "./reading";
import type { ShellWord } from "./types";
import { WRAPPERS, type Wrapper } from "./wrappers";

export type Launch = (
  | { words: ShellWord[] }
  /** With no text, the script comes from stdin. */
  | { script: string | undefined; args?: string[] }
) & {
  /** It runs in the shell that launches it, and so shares its variables and its folder. */
  isSameShell?: boolean;
  folder?: ShellWord;
  /** The variables to which it gives values of its own. */
  sets?: string[];
};

const POSIX_SHELLS = ["sh", "bash", "rbash", "dash", "ash", "zsh", "ksh", "mksh", "oksh", "yash"];
/** Each is given code in a language of its own. */
const OTHER_SHELLS = ["pwsh", "powershell", "cmd", "fish", "csh", "tcsh", "nu", "parallel"];

function literal(text: string): ShellWord {
  return { text, isGlob: false };
}

function textsOf(words: readonly ShellWord[]): string[] {
  return words.map(({ text }) => text);
}

function withGap(words: readonly ShellWord[], mark: string, gap: string): ShellWord[] {
  return words.map((word) => ({ ...word, text: word.text.replaceAll(mark, gap) }));
}

function ofScriptFile(reading: Reading, name: string, [file = "-", ...args]: string[]): Launch[] {
  if (/^(-|\/dev\/stdin|\/dev\/fd\/0)$/.test(file)) return [{ script: undefined, args }];
  if (isGap(file) || /^\/(dev|proc)\//.test(file))
    reading.doubt(`${name} runs a script that is known only when the line runs.`);
  return [];
}

function ofShell(reading: Reading, name: string, args: string[]): Launch[] {
  let letters = "";
  let at = 0;
  while (/^[-+]/.test(args[at] ?? "")) {
    const option = args[at++] ?? "";
    if (/^--(version|help)$/.test(option)) return [];
    if (/^--?$/.test(option)) break;
    if (/^--(rcfile|init-file)$/.test(option)) ofScriptFile(reading, name, args.slice(at++, at));
    if (option.startsWith("--")) continue;
    letters += option;
    // Unlike getopt, a shell takes the value of -o from the next argument, wherever the letter stands.
    at += option.match(/o/gi)?.length ?? 0;
  }
  const operands = args.slice(at);
  if (letters.includes("c")) return [{ script: operands[0] ?? "", args: operands.slice(2) }];
  return letters.includes("s") ? [{ script: undefined, args: operands }] : ofScriptFile(reading, name, operands);
}

/** Read as if it were POSIX shell, which finds the plain commands in it. */
function ofOtherShell(reading: Reading, name: string, args: string[]): Launch[] {
  if (args.length === 1 && /^--(version|help)$/.test(args[0] ?? "")) return [];
  reading.doubt(`What ${name} runs is not POSIX shell.`);
  const at = args.findIndex((arg) => /^(--?c(ommand)?|\/\/?[ck])$/i.test(arg));
  return at < 0 ? [] : [{ script: args.slice(at + 1).join(" ") }];
}

function ofFind(reading: Reading, args: readonly ShellWord[]): Launch[] {
  const launches: Launch[] = [];
  for (let at = 0; at < args.length; at++) {
    const action = args[at]?.text ?? "";
    if (!/^-(exec|ok)(dir)?$/.test(action)) continue;
    const start = at + 1;
    const ends = (): boolean => args[at]?.text === ";" || (args[at]?.text === "+" && args[at - 1]?.text === "{}");
    while (at < args.length && !ends()) at++;
    const folder = action.endsWith("dir") ? literal(reading.gap("")) : undefined;
    launches.push({ words: withGap(args.slice(start, at), "{}", reading.unknown("{}")), folder });
  }
  return launches;
}

function ofWrapper(reading: Reading, name: string, args: readonly ShellWord[], wrapper: Wrapper): Launch[] {
  const { given, operands, stranger } = readOptions(args, wrapper);
  if (stranger) reading.doubt(`${name} has the option ${reading.asWritten(stranger)}, which may hide what it runs.`);
  const has = (names = ""): boolean => names.split(" ").some((option) => given.has(option));
  const optionValue = (names = ""): string | undefined =>
    names.split(" ").flatMap((option) => given.get(option) ?? [])[0];
  if (has(wrapper.idle)) return [];

  // `runuser -u` takes a command, where without it the operands are a user and the arguments of a shell.
  const rest = operands.slice(name === "runuser" && has("u user") ? 0 : wrapper.operands);
  const start = wrapper.assigns ? rest.findIndex(({ text }) => !text.includes("=")) : 0;
  const words = start < 0 ? [] : rest.slice(start);
  const folder = optionValue(wrapper.folder);
  const where = {
    isSameShell: wrapper.isBuiltin,
    folder: folder === undefined ? undefined : literal(folder),
    sets: textsOf(rest.slice(0, rest.length - words.length)).map((text) => text.split("=")[0] ?? ""),
  };

  const script =
    name === "flock" && /^(-c|--command)$/.test(words[0]?.text ?? "") ? words[1]?.text : optionValue(wrapper.script);
  if (script !== undefined) return [{ ...where, script }];
  if (name === "watch" && !has("x exec")) return [{ script: textsOf(words).join(" ") }];
  if (name === "env" && has("S split-string")) {
    reading.doubt("env -S splits its command by rules of its own.");
    const split = textsOf(args).map((text) => text.replace(/^(-[0iv]*S|--s[a-z-]*=?)/, ""));
    return [{ script: `env ${split.join(" ")}` }];
  }
  if (!words.length) return wrapper.shell === true || has(wrapper.shell) ? [{ ...where, script: undefined }] : [];
  if (name !== "xargs") return [{ ...where, words }];
  const mark = optionValue("I i J replace") ?? (has("i replace") ? "{}" : undefined);
  return [{ words: mark ? withGap(words, mark, reading.unknown(mark)) : [...words, literal(reading.unknown(""))] }];
}

export function launchesOf(reading: Reading, name: string, args: readonly ShellWord[]): Launch[] {
  const texts = textsOf(args);
  const operands = texts.slice(texts[0] === "--" ? 1 : 0);
  // The usual disks of macOS and Windows ignore case.
  const program = name.toLowerCase();
  const wrapper = Object.hasOwn(WRAPPERS, program) ? WRAPPERS[program] : undefined;
  if (wrapper) return ofWrapper(reading, program, args, wrapper);
  if (POSIX_SHELLS.includes(program)) return ofShell(reading, name, texts);
  if (OTHER_SHELLS.includes(program)) return ofOtherShell(reading, name, texts);
  if (program === "find") return ofFind(reading, args);
  if (name === "source" || name === ".") return ofScriptFile(reading, name, operands);
  if (name === "eval") return [{ script: operands.join(" "), isSameShell: true }];
  if (name === "trap" && operands.length > 1 && !operands[0]?.startsWith("-")) return [{ script: operands[0] }];
  const aliases = name === "alias" ? operands.filter((text) => text.includes("=") || hasGap(text)) : [];
  if (aliases.length || (name === "hash" && texts.length > 1)) reading.doubt(`${name} changes what a name runs.`);
  return aliases.map((text) => ({ script: text.slice(text.indexOf("=") + 1) }));
}
