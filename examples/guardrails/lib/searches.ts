import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import type { HookContext } from "hostpack";
import { settings } from "../settings";
import { expandGlob, isInside, whyProtected } from "./paths";

const MAX_CHOICES = 1000;

function choicesOf(glob: string): string[] {
  const choices = [glob];
  for (let at = 0; at < choices.length; ) {
    const [, before, list, after] = /^(.*)\{([^{}]*)\}(.*)$/s.exec(choices[at] ?? "") ?? [];
    if (list === undefined) at++;
    else choices.splice(at, 1, ...list.split(",").map((choice) => before + choice + after));
    if (choices.length > MAX_CHOICES) throw new Error("the search's glob has too many choices");
  }
  return choices;
}

/** The names that a glob spells out, such as `.env` for `.env*`, and the files that it picks without going deeper. */
function pickedBy(glob: string, folder: string): string[] {
  const shallow = glob.replaceAll("**/", "");
  // Unlike the shell's, a search's wildcard also matches a leading dot.
  const dotted = shallow.replace(/(^|\/)\*([^/]*)$/, "$1.*$2").replace(/(^|\/)\?([^/]*)$/, "$1.$2");
  return [
    join(folder, shallow.replaceAll("*", "")),
    ...[shallow, dotted].flatMap((each) => expandGlob(join(folder, each))),
  ];
}

/** Why the agent may not search an absolute path: it is secret, it holds a secret that has one fixed place, or the glob picks one. */
export function whySearchIsProtected(path: string, glob: string | undefined, context: HookContext): string | undefined {
  const held = settings.secretPaths
    .map((pattern) => pattern.replace(/^~(?=\/)/, () => homedir()))
    .filter((secret) => isAbsolute(secret) && isInside(path, secret) && existsSync(secret));
  const picked = glob && !glob.startsWith("!") ? choicesOf(glob).flatMap((choice) => pickedBy(choice, path)) : [];
  return [path, ...held, ...picked].map((each) => whyProtected(each, "read", context)).find(Boolean);
}
