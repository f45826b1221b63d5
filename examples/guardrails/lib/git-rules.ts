import { settings } from "../settings";
import type { Argument } from "./expand";
import { ask, deny, hasOption, operandsOf, type Shell } from "./shell";

const TAKES_VALUE = /^(-[cC]|--(git-dir|work-tree|namespace|config-env))$/;

function checkPush(shell: Shell, args: readonly Argument[]): void {
  const references = operandsOf(args).slice(1);
  const isPlainForce = hasOption(args, "f", "force", "mirror") || references.some(({ text }) => text.startsWith("+"));
  const deletes = hasOption(args, "d", "delete", "prune") || references.some(({ text }) => text.startsWith(":"));
  if (!isPlainForce && !deletes && !hasOption(args, "", "force-with-lease")) return;
  const branches = references.map(({ text }) => text.replace(/^(.*:|\+)?(refs\/)?(heads\/)?/, ""));
  const branch = branches.find((name) => settings.protectedBranches.includes(name));
  const isNamed = branches.length > 0 && branches.every((name) => name !== "HEAD" && /^[\w./-]+$/.test(name));
  if (branch) deny(shell, `This rewrites or deletes ${branch}, which is in the protectedBranches of guardrails.`);
  else if (isPlainForce || deletes || !isNamed)
    ask(shell, "This push can destroy commits on the remote. --force-with-lease with a named branch is safer.");
}

/** Returns the subcommand. */
export function checkGit(shell: Shell, all: readonly Argument[]): string | undefined {
  const at = all.findIndex(({ text }, index) => !text.startsWith("-") && !TAKES_VALUE.test(all[index - 1]?.text ?? ""));
  const [command, args] = [all[at]?.text, all.slice(at + 1)];
  if (all.slice(0, at).some(({ text }) => /^(alias\.|core\.hookspath)/i.test(text)))
    ask(shell, "This changes what git runs.");
  if (command === "push") checkPush(shell, args);
  const options = args.filter((_each, index) => !/^(-\w*m|--message)$/.test(args[index - 1]?.text ?? ""));
  if (/^(commit|push|merge)$/.test(command ?? "") && hasOption(options, command === "commit" ? "n" : "", "no-verify"))
    ask(shell, "This skips the repository's own git hooks.");
  const isWholeTree = args.some(({ text }) => /^(\.\/?|:\/|\*)$/.test(text));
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
