import os from "node:os";
import path from "node:path";
import { namesOf } from "../dialect";
import type { ClaudeCall } from "./calls";

// A handler's `if`: one permission rule, as Claude Code 2.1.358 applies it to a call.

const PERMISSION_RULE = /^([\w*-]+)(?:\((.*)\))?$/s;
/** It also splits inside quotes, which at worst starts a script for nothing. */
const BETWEEN_COMMANDS = /&&|\|\||[;|&\n()`]/;
const BEFORE_PROGRAM = /^\s*((\w+=("[^"]*"|'[^']*'|\S*)|do|then|else|if|while|until|time|nohup|[!{])\s+)*/;

export function readRule(rule: string): { tool?: string; argument?: string } {
  const [, tool, argument] = PERMISSION_RULE.exec(rule.trim()) ?? [];
  return { tool, argument };
}

function escaped(text: string): string {
  return text.replace(/[.+?^${}()|[\]\\]/g, "\\$&");
}

/** `*` is any text. At the end, after a space or a colon, it may also be none. */
export function fits(pattern: string, text: string): boolean {
  const source = escaped(pattern)
    .replace(/[ :]\*$/, "(\\s.\0)?")
    .replaceAll("*", ".*")
    .replace("\0", "*");
  return new RegExp(`^${source}$`, "s").test(text);
}

/** As in .gitignore, from the project's folder. `//` starts at the disk's root and `~/` at the home folder. */
function fitsPath(pattern: string, file: string, project: string): boolean {
  const [start = ""] = /^(\/\/|~\/|\.?\/)/.exec(pattern) ?? [];
  const base = start === "//" ? path.parse(file).root : start === "~/" ? os.homedir() : project;
  const steps: Record<string, string> = { "**/": "(.*/)?", "**": ".*", "*": "[^/]*", "\\?": "[^/]" };
  const source = escaped(pattern.slice(start.length)).replace(/\*\*\/?|\*|\\\?/g, (step) => steps[step] as string);
  const anyDepth = pattern.includes("/") ? "" : "(.*/)?";
  return new RegExp(`^${anyDepth}${source}(/|$)`).test(path.relative(base, file).replaceAll(path.sep, "/"));
}

export function ruleHolds(rule: string, { name, input }: ClaudeCall, project: string): boolean {
  const { tool = "", argument = "*" } = readRule(rule);
  const isServer = tool.startsWith("mcp__") && name.startsWith(`${tool}__`);
  if (!isServer && !namesOf(name).some((each) => fits(tool, each))) return false;
  if (argument === "*") return true;
  if (name === "Bash") {
    const commands = [String(input.command), ...String(input.command).split(BETWEEN_COMMANDS)];
    return commands.some((command) => fits(argument, command.replace(BEFORE_PROGRAM, "").trim()));
  }
  const file = input.file_path ?? input.path;
  if (typeof file === "string") return fitsPath(argument, file, project);
  if (typeof input.url === "string")
    return URL.canParse(input.url) && fits(argument, `domain:${new URL(input.url).hostname}`);
  return fits(argument, String(input.skill ?? input.subagent_type ?? input.query));
}
