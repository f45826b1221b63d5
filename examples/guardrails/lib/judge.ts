import { homedir } from "node:os";
import type { HookContext } from "hostpack";
import { type DetailedCommand, parseShell, UNKNOWN } from "hostpack/shell";
import { checkFiles, checkFind, checkWrite } from "./file-rules";
import { checkGit } from "./git-rules";
import { ask, checkAccess, type Finding, type Shell } from "./shell";

const INTERPRETERS = /^(python[\d.]*|node|perl|ruby|php)$/;
/** The words after these are a command, which is judged in its own right. */
const ONLY_PASSES_ON = /^(sudo|doas|env|nice|nohup|time|timeout|command|builtin|exec|eval)$/;

function checkCommand(shell: Shell, { name: given, args: written, words, input, runBy }: DetailedCommand): void {
  const name = given.toLowerCase();
  // What find puts in place of {} is judged by where find starts.
  const args = words.slice(1).filter((_word, index) => runBy !== "find" || written[index] !== "{}");
  if (/^(sudo|doas|su)$/.test(name)) ask(shell, "This runs as another user.");
  if (INTERPRETERS.test(name) && input === UNKNOWN && args.every(({ text }) => text === "-"))
    ask(shell, `${name} runs a script that is known only when the line runs. Save the script first.`);
  if (name === "find") checkFind(shell, args);
  else if (name === "git" && checkGit(shell, args) === "check-ignore") return;
  else if (!ONLY_PASSES_ON.test(name)) checkFiles(shell, name, args);
}

/** Lists what a script should not do, as far as that can be known without running it. */
export function judgeScript(script: string, cwd: string, context: HookContext): Finding[] {
  const { commands, redirections, loops, doubts } = parseShell(script, { cwd, env: { HOME: homedir() } });
  const findings: Finding[] = [];
  const inFolders = (folders: string[]): Shell => ({ context, findings, folders });
  for (const command of commands) checkCommand(inFolders(command.folders), command);
  for (const { file, writes, folders } of redirections) {
    if (writes) checkWrite(inFolders(folders), file);
    else checkAccess(inFolders(folders), file, "read");
  }
  // What a loop does with its files is not followed, so it may read each.
  for (const { words, folders } of loops) for (const word of words) checkAccess(inFolders(folders), word, "read");
  for (const doubt of doubts)
    ask(inFolders([]), `The guard cannot read all of this. ${doubt} Write the command out, or save the script first.`);
  return findings;
}
