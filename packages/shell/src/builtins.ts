// What the shell's own commands do to its variables and its folder.
import { hasGap, type Reading } from "./reading";
import { assign, enter, type Scope } from "./scope";
import type { ShellWord } from "./types";

const DECLARES = ["export", "declare", "typeset", "local", "readonly"];
const SETS_BY_NAME = ["read", "unset", "getopts", "mapfile", "readarray", "let", "printf"];
/** Bash runs the value of each of these, or the file that it names. */
const CODE_VARIABLES = ["BASH_ENV", "PROMPT_COMMAND", "PS0", "PS4", "BASH_ALIASES", "BASH_CMDS"];

export function checkVariableName(reading: Reading, name: string): void {
  if (CODE_VARIABLES.includes(name) || name.startsWith("BASH_FUNC_"))
    reading.doubt(`The shell may run the value of ${name}.`);
}

/** Where Bash expects a number or a variable's name, it runs a substitution in an index even when that was quoted. */
export function checkIndex(reading: Reading, text: string): void {
  if (/\w\[/.test(text) && /\$\(|`/.test(text)) reading.doubt("The index of an array may run a command.");
}

function afterCd(scope: Scope, name: string, args: readonly ShellWord[]): Scope {
  const home = scope.variables.get("HOME");
  const target = args.find(({ text }) => text === "-" || !text.startsWith("-"));
  if (!target && name === "cd" && home) return enter(scope, { text: home, isGlob: false });
  return enter(scope, name === "popd" || target?.text === "-" || target?.text.startsWith("+") ? undefined : target);
}

/** The scope after a command that succeeds. */
export function afterBuiltin(reading: Reading, scope: Scope, name: string, args: readonly ShellWord[]): Scope {
  if (["cd", "pushd", "popd"].includes(name)) return afterCd(scope, name, args);
  const texts = args.map(({ text }) => text);
  if (name === "shift" || (name === "set" && texts.some((text) => !/^([-+]\w+|pipefail)$/.test(text))))
    return { ...scope, args: undefined };
  const declares = DECLARES.includes(name);
  const setsByName = SETS_BY_NAME.includes(name) && (name !== "printf" || texts[0]?.startsWith("-v"));
  if (declares || setsByName || name === "test" || name === "[") for (const text of texts) checkIndex(reading, text);
  if (["mapfile", "readarray", "compgen"].includes(name) && texts.some((text) => /^-\w*[CW]/.test(text)))
    reading.doubt(`${name} may run one of its arguments.`);
  if (!declares && !setsByName) return scope;
  if (texts.some((text) => hasGap(text.charAt(0)))) return { ...scope, variables: new Map() };
  // An option such as -i or -n changes what a value means.
  const isPlain = declares && !texts.some((text) => /^[-+]/.test(text));
  return texts.reduce((after, text) => {
    const [, variable = "", value] = /^(\w*)(?:=(.*))?/s.exec(text) ?? [];
    checkVariableName(reading, variable);
    return name === "export" && text === variable ? after : assign(after, variable, isPlain ? value : undefined);
  }, scope);
}
