import type { ShellWord } from "hostpack/shell";
import { settings } from "../settings";
import { ask, deny, hasOption, literal, operandsOf, type Shell } from "./shell";

const TAKES_VALUE = /^(-[cC]|--(git-dir|work-tree|namespace|config-env))$/;
const RUNS_CODE = /^(alias\.|core\.hookspath)/i;

function checkPush(shell: Shell, args: readonly ShellWord[]): void {
  const references = operandsOf(args).slice(1);
  const isPlainForce = hasOption(args, "f", "force", "mirror") || references.some(({ text }) => text.startsWith("+"));
  const deletes = hasOption(args, "d", "delete", "prune") || references.some(({ text }) => text.startsWith(":"));
  if (!isPlainForce && !deletes && !hasOption(args, "", "force-with-lease")) return;
  const branches = references.map(({ text }) => text.replace(/^(.*:|\+)?(refs\/)?(heads\/)?/, ""));
  const branch = branches.find((name) => settings.protectedBranches.includes(name));
  const isNamed = branches.length > 0 && branches.every((name) => name !== "HEAD" && /^[\w./-]+$/.test(name));
  if (branch) deny(shell, `This rewrites or deletes ${branch}, which is in the setting protectedBranches.`);
  else if (isPlainForce || deletes || !isNamed)
    ask(shell, "This push can destroy commits on the remote. --force-with-lease with a named branch is safer.");
}

/** Drops the values of git commit's options, in which a letter is no option: `-m'only'` has no `-n`. */
function withoutValues(args: readonly ShellWord[]): ShellWord[] {
  const options: ShellWord[] = [];
  for (let at = 0; at < args.length; at++) {
    const text = args[at]?.text ?? "";
    const letters = /^-[a-z]*?[mFcCtSu]/.exec(text)?.[0];
    options.push(literal(letters ?? text));
    if (text === "--message" || (text === letters && !/[Su]$/.test(text))) at++;
  }
  return options;
}

function changesConfig(args: readonly ShellWord[]): boolean {
  const at = args.findIndex(({ text }) => RUNS_CODE.test(text));
  const verbs = args.slice(0, Math.max(at, 0)).map(({ text }) => text.replace(/^--/, ""));
  if (at < 0 || verbs.some((verb) => verb.startsWith("get"))) return false;
  return at < args.length - 1 || verbs.some((verb) => verb.startsWith("unset"));
}

/** Returns the subcommand. */
export function checkGit(shell: Shell, all: readonly ShellWord[]): string | undefined {
  const at = all.findIndex(({ text }, index) => !text.startsWith("-") && !TAKES_VALUE.test(all[index - 1]?.text ?? ""));
  const [command, args] = [all[at]?.text, all.slice(at + 1)];
  if (all.slice(0, at).some(({ text }) => RUNS_CODE.test(text)) || (command === "config" && changesConfig(args)))
    ask(shell, "This changes what git runs.");
  if (command === "push") checkPush(shell, args);
  const options = command === "push" ? args : withoutValues(args);
  if (/^(commit|push|merge)$/.test(command ?? "") && hasOption(options, command === "commit" ? "n" : "", "no-verify"))
    ask(shell, "This skips the repository's own git hooks.");
  const isWholeTree = args.some(({ text }) => /^(:\/|\.{1,2}(\/|$))*\**$/.test(text) && text !== "");
  const discards = {
    reset: hasOption(args, "", "hard"),
    clean: hasOption(args, "f", "force") && !hasOption(args, "n", "dry-run"),
    checkout: isWholeTree || hasOption(args, "f", "force"),
    restore: isWholeTree && (!hasOption(args, "S", "staged") || hasOption(args, "W", "worktree")),
    stash: args[0]?.text === "clear",
  }[command ?? ""];
  if (discards === true) ask(shell, `This git ${command} throws away work that is not committed.`);
  return command;
}
