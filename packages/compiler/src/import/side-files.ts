import { posix } from "node:path";
import { type BoxFile, type BoxName, warning } from "@hostpack/core";
import { ROOT_DOCUMENT } from "../load/load-config";
import type { Draft } from "./draft";
import type { FoundProse } from "./find-prose";
import { importerOf, LAYOUTS } from "./layouts";

/** What the build would take for a skill's source, and what the project's test runner would take for its own. */
const NOT_COPIED =
  /^(?:skill\.(?:[cm]?[jt]s|md|md\.hbs)|(?:scripts\/)?_[^/]*\.(?:[cm]?ts|hbs)|scripts\/[^/]*\.[cm]?ts)$|\.(?:test|spec)\.[cm]?[jt]sx?$/i;

/** When a skill is at the plugin's root, these files belong to the plugin and not to the skill. */
function isPluginsOwn(path: string): boolean {
  if (path === "agents/openai.yaml") return false;
  return /^(?:skills|hooks|bin)\//.test(path) || LAYOUTS.some((box) => importerOf(box).ownPaths.test(path));
}

/** A skill's other files, by their paths from its folder. It marks them as dealt with. */
export function sideFiles(draft: Draft, { folder, part }: FoundProse): [string, BoxFile][] {
  if (folder === undefined) return [];
  const hasManifest = draft.original.readings.some(({ manifest }) => manifest);
  const paths = draft.tree
    .under(folder)
    .filter((path) => path !== part.file && !(folder === "." && hasManifest && isPluginsOwn(path)));
  for (const path of paths) if (!ROOT_DOCUMENT.test(path)) draft.taken.add(path);
  return paths.map((path) => [posix.relative(`/${folder}`, `/${path}`), draft.tree.file(path) as BoxFile]);
}

/** Whether any file of the original reaches something at or below `path` from the plugin's root. */
export function isNamedFromRoot({ original }: Draft, path: string): boolean {
  const mentions = ["}/", "/", '}"/', '"/'].map((lead) => `PLUGIN_ROOT${lead}${path}`);
  return original.files.files.some(({ path: file, data }) => {
    const text = Buffer.from(data.buffer, data.byteOffset, data.length);
    // A manifest or a server's entry names a file as ./path.
    const named = /(?:^|\/)(?:plugin|\.?mcp)\.json$/.test(file)
      ? text.toString().match(/(?<="\.\/)[^"]+\.\w+(?=")/g)
      : [];
    return mentions.some((mention) => text.includes(mention)) || named?.some((each) => each.startsWith(path));
  });
}

/** Puts a skill's side files beside it. `folders` holds the skill's folder in each box that gets it. */
export function addSideFiles(draft: Draft, prose: FoundProse, folders: ReadonlyMap<BoxName, string>): void {
  const { name, part, folder = "" } = prose;
  const source = `skills/${name}`;
  const files = sideFiles(draft, prose);
  for (const [relative, file] of files) {
    if (!NOT_COPIED.test(relative)) {
      draft.add(`${source}/${relative}`, file);
      for (const [box, place] of folders) draft.skillFiles.get(box)?.add(`${place}/${relative}`);
    } else {
      for (const place of new Set(folders.values())) {
        draft.ship(
          [...folders.keys()].filter((box) => folders.get(box) === place),
          `${place}/${relative}`,
          file,
        );
      }
    }
  }
  if (folder === source) return;

  // The skill has moved, so a file that something names by its old path is kept at that path too.
  const named = new Map<string, boolean>();
  for (const [relative, file] of files) {
    const start = folder === "." ? relative.replace(/\/.*/, "/") : `${folder}/`;
    if (!named.has(start)) named.set(start, isNamedFromRoot(draft, start));
    if (named.get(start) && posix.basename(relative) !== "SKILL.md") draft.keepInPlace(file);
  }
  if (prose.readings.size && folder !== "." && isNamedFromRoot(draft, part.file)) {
    const message = `The skill ${name} has moved from ${folder}, and the plugin names its SKILL.md by the old path.`;
    const fix = `Change that path to ${source}/SKILL.md.`;
    draft.diagnostics.push(warning("import-moved", message, fix, { file: `${source}/SKILL.md` }));
  }
  const reachesOut = (path: string): boolean => {
    const [before, after] = [posix.join(folder, path), posix.join(source, path)];
    return (
      before !== after &&
      !`${before}/`.startsWith(`${folder}/`) &&
      draft.tree.has(before.replace(/\/$/, "")) &&
      !/^\.\.\/[^/]+\/SKILL\.md$/.test(path)
    );
  };
  const outside = part.body.match(/(?<![\w./])(?:\.\.\/)+[\w./-]*\w/g)?.find(reachesOut);
  if (outside) {
    const message = `The skill ${name} has moved from ${folder}, so its path ${outside} may lead nowhere.`;
    const fix = "Correct the path, or move that file into the skill's folder.";
    draft.diagnostics.push(warning("import-moved", message, fix, { file: `${source}/SKILL.md` }));
  }
}
