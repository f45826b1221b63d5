import { homedir } from "node:os";
import type { HookContext } from "hostpack";
import { type Argument, argumentsOf, textOf } from "./expand";
import { checkFiles, checkRemoval, checkWrite } from "./file-rules";
import { checkGit } from "./git-rules";
import { type Command, parseScript, UNKNOWN } from "./parse";
import {
  ask,
  checkAccess,
  type Finding,
  hasOption,
  literal,
  operandsOf,
  pathsOf,
  programName,
  type Shell,
} from "./shell";

const KEYWORD = /^(if|then|elif|else|while|until|do|!|\{|coproc)$/;
const SHELLS = /^((ba|da|z|k|a)?sh|source|\.)$/;
const INTERPRETERS = /^(python[\d.]*|node|perl|ruby|php)$/;
const MAX_FOLDERS = 64;

/** Programs that run the rest of their arguments, each with its options that take a value. */
const WRAPPERS = new Map(
  Object.entries({
    sudo: /^(-[ugCDhpRT]|--(user|group|chdir))$/,
    doas: /^-[uC]$/,
    env: /^(-[uC]|--(unset|chdir))$/,
    nice: /^(-n|--adjustment)$/,
    ionice: /^-[cn]$/,
    timeout: /^(-[sk]|--(signal|kill-after))$/,
    stdbuf: /^-[ioe]$/,
    xargs: /^-[IEadnPLs]$/,
    exec: /^-a$/,
    time: /^-[fo]$/,
    ...Object.fromEntries(["command", "builtin", "nohup", "setsid", "busybox"].map((name) => [name, undefined])),
  }),
);

/** What a program gets on stdin: a text that we can see, UNKNOWN, or nothing. */
type Input = string | undefined;

function runScript(shell: Shell, script: string): void {
  try {
    runCommands(shell, parseScript(script));
  } catch (thrown) {
    // A wrong setting is the user's to hear of, and the runtime then denies the call.
    if ((thrown as Error).name === "ToolError") throw thrown;
    ask(shell, `guardrails cannot read this command: ${(thrown as Error).message}.`);
  }
}

function subshell(shell: Shell): Shell {
  return { ...shell, variables: new Map(shell.variables), visited: shell.folders };
}

/** A variable that gets two values may hold either, since the second assignment may not run. */
function assign({ variables }: Shell, name: string, value: string): void {
  variables.set(name, (variables.get(name) ?? value) === value ? value : UNKNOWN);
}

function changeFolder(shell: Shell, target: Argument): void {
  shell.folders = pathsOf(shell, target.text === "-" ? literal(UNKNOWN) : target);
  shell.visited = [...new Set([...shell.visited, ...shell.folders])];
  if (shell.visited.length > MAX_FOLDERS) throw new Error("it changes folder too often");
}

function runWrapped(outer: Shell, name: string, args: Argument[], input: Input): void {
  if (name === "command" && hasOption(args.slice(0, 1), "vV")) return;
  if (name === "sudo" || name === "doas") ask(outer, "This runs as another user.");
  const shell = /^(command|builtin)$/.test(name) ? outer : subshell(outer);
  let at = 0;
  for (; /^(-|\w+=|\d)/.test(args[at]?.text ?? ""); at++) {
    const option = args[at]?.text ?? "";
    if (name === "env" && /^(-\w*S|--split|--chdir=|-C.)/.test(option)) throw new Error(`it uses env ${option}`);
    if (WRAPPERS.get(name)?.test(option)) at++;
    if (/^(-[CD]|--chdir)$/.test(option)) changeFolder(shell, args[at] ?? literal("."));
  }
  runProgram(shell, [...args.slice(at), ...(name === "xargs" && args[at] ? [literal(UNKNOWN)] : [])], input);
}

function runFind(shell: Shell, args: Argument[]): void {
  const given = args.filter(({ text }) => !/^-[HLP]$/.test(text));
  const end = given.findIndex(({ text }) => /^[-(!]/.test(text));
  const starts = end === 0 ? [literal(".")] : given.slice(0, end);
  const isPartial = args.some(({ text }) => /^-(i?(name|path|regex)|empty|[acm](time|min)|size|newer)$/.test(text));
  for (const [index, { text }] of args.entries()) {
    const rest = /^-(exec|ok)(dir)?$/.test(text) ? args.slice(index + 1) : [];
    const stop = rest.findIndex((each) => each.text === ";" || each.text === "+");
    const inner = rest.slice(0, stop < 0 ? undefined : stop).filter((each) => each.text !== "{}");
    if (text === "-delete" || programName(inner[0]) === "rm") {
      for (const start of starts) checkRemoval(shell, start, isPartial);
      for (const start of starts) checkWrite(shell, start);
    }
    runProgram(subshell(shell), inner, undefined);
  }
}

function runShell(shell: Shell, name: string, args: Argument[], input: Input): void {
  const [first] = operandsOf(args.filter((_each, index) => !/^[-+]\w*[oO]$/.test(args[index - 1]?.text ?? "")));
  const readsInput = !first || first.text === "/dev/stdin" || hasOption(args.slice(0, args.indexOf(first)), "s");
  const script = hasOption(args, "c") ? (first?.text ?? "") : readsInput ? input : undefined;
  if (script !== undefined) runScript(subshell(shell), script);
  else if (first?.text === UNKNOWN) ask(shell, `${name} gets a script that is known only when it runs.`);
}

function runProgram(shell: Shell, [program, ...args]: Argument[], input: Input): void {
  if (!program) return;
  const name = programName(program);
  const readsScript = INTERPRETERS.test(name) && args.every(({ text }) => text === "-");
  if (name.includes(UNKNOWN) || program.isGlob || (readsScript && input === UNKNOWN))
    ask(shell, "This runs code that is known only when it runs. Write the command out, or save the script first.");
  if (WRAPPERS.has(name)) runWrapped(shell, name, args, input);
  else if (name === "cd" || name === "pushd")
    changeFolder(shell, operandsOf(args)[0] ?? args.at(-1) ?? literal(homedir()));
  else if (name === "eval") runScript(shell, args.map(({ text }) => text).join(" "));
  else if (name === "trap") runScript(subshell(shell), args[0]?.text ?? "");
  else if (name === "function") runProgram(shell, args.slice(2), input);
  else if (name === "read" || name === "unset") for (const { text } of args) shell.variables.set(text, UNKNOWN);
  else if (name === "find") runFind(shell, args);
  else if (name !== "git" || checkGit(shell, args) !== "check-ignore") checkFiles(shell, name, args);
  if (name === "for") shell.variables.set(args[0]?.text ?? "", UNKNOWN);
  if (SHELLS.test(name)) runShell(shell, name, args, input);
}

function runCommands(shell: Shell, commands: readonly Command[]): void {
  const { variables } = shell;
  for (const { after, words, redirections, input, inner } of commands) {
    // Only after && is it sure that the last cd worked.
    if (after !== "&&") shell.folders = shell.visited;
    variables.set("PWD", shell.folders.length === 1 ? (shell.folders[0] ?? "") : UNKNOWN);
    for (const script of inner) runCommands(subshell(shell), script);
    for (const { writes, target } of redirections) {
      for (const file of argumentsOf(target, variables))
        writes ? checkWrite(shell, file) : checkAccess(shell, file, "read");
    }
    const texts = words.map((word) => textOf(word, variables));
    const isPrefix = (text: string): boolean =>
      KEYWORD.test(text) || /^(\w+\+?=|(export|local|declare|readonly)$)/.test(text);
    const start = texts.findIndex((text) => !isPrefix(text));
    const args = start < 0 ? [] : words.slice(start).flatMap((word) => argumentsOf(word, variables));
    const before = shell.folders;
    runProgram(shell, args, input ? textOf(input, variables) : /^\|&?$/.test(after) ? UNKNOWN : undefined);
    if (after.startsWith("|")) shell.folders = [...new Set([...before, ...shell.folders])];
    for (const text of texts.slice(0, start < 0 ? undefined : start)) {
      const [, name, appends, value = ""] = /^(\w+)(\+?)=(.*)/s.exec(text) ?? [];
      // Before a program, or after a condition, an assignment may not last.
      if (name)
        assign(shell, name, appends || start >= 0 || after === "||" || KEYWORD.test(texts[0] ?? "") ? UNKNOWN : value);
    }
  }
}

/** Follows a script as far as can be known without running it, and lists what it should not do. */
export function judgeScript(script: string, cwd: string, context: HookContext): Finding[] {
  const shell = { context, findings: [], variables: new Map([["HOME", homedir()]]), folders: [cwd], visited: [cwd] };
  runScript(shell, script);
  return shell.findings;
}
