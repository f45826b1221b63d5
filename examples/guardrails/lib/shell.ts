import { existsSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import type { HookContext } from "hostpack";
import { type ShellWord, UNKNOWN } from "hostpack/shell";
import { expandGlob, whyProtected } from "./paths";

/** A certain finding is denied. The user is asked about any other. */
export interface Finding {
  isCertain: boolean;
  reason: string;
}

/** What the rules know about one command. */
export interface Shell {
  context: HookContext;
  findings: Finding[];
  /** The folders that it may run in. */
  folders: string[];
}

export function deny({ findings }: Shell, reason: string): void {
  findings.push({ isCertain: true, reason: reason.replaceAll(UNKNOWN, "…") });
}

export function ask({ findings }: Shell, reason: string): void {
  findings.push({ isCertain: false, reason: reason.replaceAll(UNKNOWN, "…") });
}

export function literal(text: string): ShellWord {
  return { text, isGlob: false };
}

export function operandsOf(args: readonly ShellWord[]): ShellWord[] {
  const end = args.findIndex(({ text }) => text === "--");
  return args.filter(({ text }, index) => (end >= 0 && index > end) || !text.startsWith("-"));
}

/** Finds `-f` inside `-xf`, and a long option by any abbreviation, as git and GNU programs take them. */
export function hasOption(args: readonly ShellWord[], letters: string, ...names: string[]): boolean {
  return args.some(({ text }) =>
    text.startsWith("--")
      ? text.length > 2 && names.some((name) => `--${name}`.startsWith(text.split("=")[0] ?? ""))
      : /^-\w/.test(text) && [...letters].some((letter) => text.includes(letter)),
  );
}

/** Every absolute path that an argument may stand for. */
export function pathsOf({ folders }: Shell, { text, isGlob }: ShellWord): string[] {
  // Resolving would let a `..` cancel the part of a folder that is not known.
  const inside = (folder: string): string => (folder.includes(UNKNOWN) ? `${folder}/${text}` : resolve(folder, text));
  const paths = isAbsolute(text) ? [resolve(text)] : folders.map(inside);
  return isGlob ? paths.flatMap((path) => [path, ...expandGlob(path)]) : paths;
}

export function checkAccess(shell: Shell, argument: ShellWord, access: "read" | "write"): void {
  // A word such as jq's `.key` is no secret unless there is such a file, or it is in a folder that we cannot tell.
  const mayExist = (path: string): boolean => existsSync(path) || path.includes(UNKNOWN);
  for (const path of pathsOf(shell, argument).filter((each) => access === "write" || mayExist(each))) {
    const reason = whyProtected(path, access, shell.context);
    if (reason) deny(shell, reason);
  }
}
