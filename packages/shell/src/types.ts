/**
 * One program that a line runs, with its quotes and escapes gone.
 * @example const pushes = ({ name, args }: ShellCommand) => name === "git" && args[0] === "push";
 */
export interface ShellCommand {
  /** Without its folder or `.exe`, so `/usr/bin/git` is `git`. */
  name: string;
  /** A glob, a `~` and whatever is not known yet, such as `$BRANCH`, stay as they were written. */
  args: string[];
}

/**
 * What `parseShell` found in a line.
 * @example const { commands, certain }: ParsedShell = parseShell("git status");
 */
export interface ParsedShell<Command extends ShellCommand = ShellCommand> {
  /** Each simple command that may run. A wrapper such as `sudo` is listed, and then the command behind it. */
  commands: Command[];
  /** False when part of the line cannot be known before it runs, or is not POSIX shell. */
  certain: boolean;
}

/**
 * Where a line starts.
 * @example const start: ShellStart = { cwd: event.cwd, env: { HOME: os.homedir() } };
 */
export interface ShellStart {
  cwd: string;
  /** The variables whose values you know. `HOME` also gives `~` its value. */
  env?: Record<string, string | undefined>;
}

/**
 * One argument as the program gets it, apart from its globs.
 * @example const isKnown = ({ text }: ShellWord) => !text.includes(UNKNOWN);
 */
export interface ShellWord {
  /** `UNKNOWN` stands in for each part that is not known yet. */
  text: string;
  /** The shell replaces it with the names of the files that match. */
  isGlob: boolean;
}

/**
 * A command with what a guard of files needs to know about it.
 * @example const isPiped = ({ input }: DetailedCommand) => input === UNKNOWN;
 */
export interface DetailedCommand extends ShellCommand {
  /** The program with its folder, then its arguments, then one unknown word for those that `xargs` adds. */
  words: ShellWord[];
  /** Each folder that it may run in, since a `cd` can fail or be skipped. One may hold `UNKNOWN`. */
  folders: string[];
  /** What the line gives it on stdin: the text of a here-document, or `UNKNOWN` for a pipe or a file. */
  input: string | undefined;
  /** The name of the command that runs it, such as `sudo` or `find`. */
  runBy: string | undefined;
}

/**
 * A file that the shell itself opens, as for `> out.txt`.
 * @example const written = redirections.filter(({ writes }: ShellRedirection) => writes);
 */
export interface ShellRedirection {
  file: ShellWord;
  writes: boolean;
  folders: string[];
}

/**
 * What `parseShell` finds when it is told where the line starts.
 * @example const { commands, redirections, doubts }: DetailedShell = parseShell(line, { cwd });
 */
export interface DetailedShell extends ParsedShell<DetailedCommand> {
  redirections: ShellRedirection[];
  /** What each `for` loop goes through. Its body is listed once, with the loop's variable unknown. */
  loops: { words: ShellWord[]; folders: string[] }[];
  /** A sentence for each reason why a command may be missing from the list. An unknown argument alone gives none. */
  doubts: string[];
}
