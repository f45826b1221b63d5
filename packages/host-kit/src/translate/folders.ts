import { posix } from "node:path";
import type { Plugin } from "@hostpack/core";
import type { LoadedBox } from "../box";
import { FILE_DIR, type MarkdownDialect, PROJECT_DIR, SKILL_DIR, UNKNOWN_ROOT } from "./dialect";

/** `$NAME`, `${NAME}` or `${NAME:-default}`, and the plain start of a path after it. */
const VARIABLE = /\$(?:\{(\w+)(:?-[^{}]*)?\}|(\w+))(?:("?\/)([\w@.+/-]*))?/g;

/** What a text's folders are called in the box. */
export interface Folders {
  root: string;
  /** Absent outside a skill. */
  skill?: { wording: string; name: string };
  /** The text's first host filled its variables in, so none of them is a sample. */
  wasFilled: boolean;
}

export function skillFolderIn(box: LoadedBox, plugin: Plugin, skill: string): string {
  return box.skillFolder?.(plugin, skill) ?? skill;
}

/** The plugin's files, by the paths that its text knows them by. */
function knownPaths(plugin: Plugin, box: LoadedBox): string[] {
  return [
    ...[...plugin.publicFiles, ...(plugin.nativeFiles[box.name] ?? [])].map(({ path }) => path),
    ...plugin.bins.map(({ name }) => `bin/${name}`),
    ...plugin.skills.flatMap(({ name, files }) =>
      ["SKILL.md", ...files.map(({ path }) => path)].map((path) => `skills/${name}/${path}`),
    ),
  ];
}

/** Replaces the variables for folders. One that the first host did not fill in is a sample, unless it leads to a file. */
export function folderTranslator(
  plugin: Plugin,
  box: LoadedBox,
  { folders: names }: MarkdownDialect,
): (text: string, folders: Folders) => string {
  const paths = knownPaths(plugin, box);
  const exists = (base: string, written: string): boolean => {
    const path = posix.join(base, written.replace(/(?<=\w)\.+$/, "")).replace(/\/$/, "");
    return written !== "" && paths.some((known) => known === path || known.startsWith(`${path}/`));
  };
  // `import` moves a skill up from a group's folder.
  const afterMove = (path: string): string => {
    const tails = path.split("/").map((_, at, steps) => ["skills", ...steps.slice(at)].join("/"));
    return (!exists(".", path) && tails.slice(1, -1).find((tail) => exists(".", tail))) || path;
  };
  const inBox = (path: string): string =>
    afterMove(path).replace(/(?<=^skills\/)[^/]+/, (name) =>
      plugin.skills.some((skill) => skill.name === name) ? skillFolderIn(box, plugin, name) : name,
    );
  return (text, { root, skill, wasFilled }) =>
    text.replace(VARIABLE, (whole, braced?: string, fallback?: string, bare?: string, slash = "", path = "") => {
      const [name, isFilled] = [braced ?? bare, wasFilled && !!braced && !fallback];
      if (name === names.project && isFilled) return PROJECT_DIR + slash + path;
      if (name === names.root && (isFilled || exists(".", afterMove(path)))) return root + slash + inBox(path);
      if (name === names.skill && skill && (isFilled || exists(`skills/${skill.name}`, path)))
        return skill.wording + slash + path;
      return whole;
    });
}

/** What the model must be told of the stand-ins that a translation has put into a text. */
export function folderNotes(plugin: Plugin, before: string, after: string): string[] {
  const meanings = {
    [SKILL_DIR]: "this skill's own folder",
    [FILE_DIR]: "this file's folder",
    [UNKNOWN_ROOT]: `the folder in which the plugin ${plugin.name} is installed`,
    [PROJECT_DIR]: "the project's root folder",
  };
  return Object.entries(meanings)
    .filter(([mark]) => after.split(mark).length > before.split(mark).length)
    .map(([mark, meaning]) => `${mark} stands for the full path of ${meaning}. Write that path in its place.`);
}
