import { readdirSync, readlinkSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, parse, relative, resolve, sep } from "node:path";
import type { HookContext } from "hostpack";
import { settings } from "../settings";

const MAX_LINKS = 40;

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Where a path leads, also when the file, or the target of its link, does not exist yet. */
export function realPath(path: string, links = 0): string {
  try {
    return realpathSync(path);
  } catch {
    if (dirname(path) === path || links > MAX_LINKS) return path;
  }
  const folder = realPath(dirname(path), links);
  try {
    return realPath(resolve(folder, readlinkSync(path)), links + 1);
  } catch {
    return join(folder, basename(path));
  }
}

function globSource(glob: string): string {
  const wildcards: Record<string, string> = { "**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]" };
  // A class such as [a-z] is taken for any one character, which can only match too much.
  return glob.replace(/\*\*\/?|\[[^/]+?\]|[^\w/]/g, (mark) => wildcards[mark] ?? (mark[1] ? "[^/]" : `\\${mark}`));
}

/** The files that the shell would put in place of an absolute glob. */
export function expandGlob(glob: string): string[] {
  const { root } = parse(glob);
  const matching = (folder: string, segment: string): string[] => {
    if (!/[*?[]/.test(segment)) return [join(folder, segment)];
    const shape = new RegExp(`^${segment.startsWith(".") ? "" : "(?!\\.)"}${globSource(segment)}$`, "s");
    try {
      return readdirSync(folder).flatMap((name) => (shape.test(name) ? [join(folder, name)] : []));
    } catch {
      return [];
    }
  };
  const segments = glob.slice(root.length).split(sep);
  return segments.reduce((found, segment) => found.flatMap((folder) => matching(folder, segment)), [root]);
}

const shapes = new Map<string, RegExp>();

/** A pattern covers what is below it too. Case is ignored, as the usual disks of macOS and Windows ignore it. */
function covers(pattern: string, path: string, projectDir: string): boolean {
  const slashed = (text: string): string => text.replaceAll(sep, "/");
  const full = pattern.replace(/^~(?=\/|$)/, () => homedir()).replace(/^\.\/|(?<=.)\/$/g, "");
  const shape = shapes.get(full) ?? new RegExp(`(^|/)${globSource(slashed(full))}(/|$)`, "is");
  shapes.set(full, shape);
  // The names of the folders above the project say nothing about its files.
  return shape.test(slashed(!isAbsolute(full) && isInside(projectDir, path) ? relative(projectDir, path) : path));
}

/** The last pattern that covers the path decides. */
function listedBy(patterns: readonly string[], path: string, projectDir: string): string | undefined {
  const last = patterns.findLast((pattern) => covers(pattern.replace(/^!/, ""), path, projectDir));
  return last?.startsWith("!") ? undefined : last;
}

let lists: { secret: readonly string[]; readOnly: readonly string[] } | undefined;

/** Why the agent may not touch an absolute path, by the name that it used or by where that leads. */
export function whyProtected(path: string, access: "read" | "write", context: HookContext): string | undefined {
  lists ??= { secret: settings.secretPaths, readOnly: settings.readOnlyPaths };
  for (const each of new Set([path, realPath(path)])) {
    const secret = listedBy(lists.secret, each, context.projectDir);
    if (secret) return `${each} is secret: it matches ${secret} in the setting secretPaths.`;
    if (access === "read") continue;
    const readOnly = listedBy(lists.readOnly, each, context.projectDir);
    if (readOnly) return `${each} is read-only: it matches ${readOnly} in the setting readOnlyPaths.`;
    if ([context.pluginRoot, context.dataDir].some((own) => isInside(realPath(own), each)))
      return `${each} belongs to this plugin itself.`;
  }
  return undefined;
}
