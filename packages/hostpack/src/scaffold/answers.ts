import { spawnSync } from "node:child_process";
import path from "node:path";
import { DEFAULT_HOSTS } from "@hostpack/compiler";
import type { HostName } from "@hostpack/core";
import type { PackageManager } from "./package-manager";
import type { TemplateName } from "./templates";

/** All that `init` needs to know. */
export interface Answers {
  dir: string;
  template: TemplateName;
  hosts: readonly HostName[];
  name: string;
  description: string;
  author: string;
  packageManager: PackageManager;
}

const LONGEST_NAME = 64;

function wordsOf(text: string): string[] {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "");
  return plain.toLowerCase().match(/[a-z\d]+/g) ?? [];
}

/** Why `name` cannot name a plugin or a part, if it cannot. */
export function nameFault(name: string, { underscores = false } = {}): string | undefined {
  if (/^(con|prn|aux|nul|com\d|lpt\d)$/.test(name)) return `Windows cannot have a file named "${name}".`;
  if (name.length > LONGEST_NAME) return `A name has at most ${LONGEST_NAME} characters.`;
  if (/^[a-z\d]+(-[a-z\d]+)*$/.test(underscores ? name.replaceAll("_", "-") : name)) return undefined;
  const example = wordsOf(name).join("-") || "my-name";
  return `A name is lower-case letters and digits with hyphens between them, such as "${example}".`;
}

/** Why `text` cannot be a description or an author, if it cannot. */
export function lineFault(text: string): string | undefined {
  if (!text.trim()) return "It must not be empty.";
  return /[\p{Cc}\u2028\u2029]/u.test(text) ? "It must be one line, with no control character." : undefined;
}

export function isReservedName(name: string): boolean {
  return DEFAULT_HOSTS.all.some((host) => host.reservesName?.(name));
}

/** The nearest name to the folder's that no host objects to. */
export function defaultName(dir: string): string {
  const words = wordsOf(path.basename(path.resolve(dir))).filter((word) => !isReservedName(word));
  const name = words.join("-").slice(0, LONGEST_NAME).replace(/-$/, "");
  return nameFault(name) || isReservedName(name) ? "my-plugin" : name;
}

export function defaultAuthor(name: string): string {
  const fromGit = spawnSync("git", ["config", "user.name"], { encoding: "utf8" }).stdout?.trim() ?? "";
  return lineFault(fromGit) ? `The ${name} authors` : fromGit;
}
