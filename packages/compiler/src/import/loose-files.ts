import { posix } from "node:path";
import { type BoxFile, type BoxName, note, someOf, warning } from "@hostpack/core";
import type { HostView } from "@hostpack/host-kit/read";
import { declaredParts } from "@hostpack/host-kit/read";
import { writeJson } from "@hostpack/text";
import { BUILT_IN_HOSTS } from "../hosts";
import { ROOT_DOCUMENT } from "../load/load-config";
import { CODE_EXTENSION, isHelper } from "../source/paths";
import { type Draft, UNUSED } from "./draft";
import { importerOf, isGeneratedIn, LAYOUTS, manifestOf, ownerOf } from "./layouts";
import { keepModuleTypes, PACKAGE_FILE } from "./module-types";
import { isNamedFromRoot } from "./side-files";

/**
 * Files that belong to the original's repository and not to the plugin. In a box an ignore file would also keep files
 * out of a release.
 */
const REPOSITORY_FILE =
  /^\.(?:(?:github|gitlab|circleci|husky|changeset|devcontainer|vscode|idea|claude)\/|(?:git(?:ignore|attributes|modules)|editorconfig|gitlab-ci\.yml|pre-commit-config\.yaml)$)/;
const MANY_FILES = 25;

function filesOfParts(readings: readonly HostView[]): string[] {
  return readings.flatMap(({ skills, agents, commands, hooks, servers }) =>
    [...skills, ...agents, ...commands, ...hooks, ...servers].map(({ file }) => file),
  );
}

/** The loose files that a box's hosts would load, now that no manifest steers them elsewhere. */
function wouldWake(draft: Draft, box: BoxName, loose: readonly BoxFile[]): Set<string> {
  const given = draft.tree.json(manifestOf(box))?.value;
  const manifest = { $schema: Object(given).$schema, name: "probe" };
  const stub = { path: manifestOf(box), data: Buffer.from(writeJson(manifest)), executable: false };
  return new Set(filesOfParts(importerOf(box).read({ name: "probe", files: [...loose, stub] })));
}

/** The boxes that need the scripts in hooks/. */
function hookBoxes(draft: Draft): readonly BoxName[] {
  const { original, homes } = draft;
  const readings = original.readings.filter((reading) => declaredParts(reading).hooks.length);
  if (readings.some(({ layout }) => importerOf(layout).asScript)) return draft.layouts;
  const hosts = readings.map(({ host }) => host);
  if (original.older?.hooks) hosts.push(ownerOf(original.older.box));
  const boxes = draft.layouts.filter((box) => BUILT_IN_HOSTS.box(box).readers.some(({ name }) => hosts.includes(name)));
  return boxes.length > 1 ? draft.layouts : boxes.length ? boxes : [homes[0]];
}

function boxesOf(draft: Draft, path: string, brokenSkills: readonly string[]): readonly BoxName[] {
  const claimants = draft.layouts.filter((box) => importerOf(box).ownPaths.test(path) || isGeneratedIn(box, path));
  const homes = claimants.filter((box) => draft.homes.includes(box) && !isGeneratedIn(box, path));
  if (homes.length) return homes;
  // Manifests for other programs describe the original's layout, and no other.
  const isForeign = /^(?:\.[\w-]*plugin\/|gemini-extension\.json$)/.test(path);
  const isClaimed = claimants.some((box) => LAYOUTS.includes(box));
  if (isClaimed || isForeign || brokenSkills.some((folder) => path.startsWith(folder))) return [draft.homes[0]];
  if (claimants.length && path !== PACKAGE_FILE) {
    const message = `This box lacks ${path}, since its host would take that for something else.`;
    draft.diagnostics.push(
      note("import-left-out", message, "If the plugin needs it there, rename it.", { boxes: claimants }),
    );
  }
  return (path.startsWith("hooks/") ? hookBoxes(draft) : draft.layouts).filter((box) => !claimants.includes(box));
}

/** A program that the build ships as it is and puts on PATH where it can. It would bundle one in JavaScript. */
function isPlainBin({ path, executable }: BoxFile): boolean {
  const name = /^bin\/([a-z\d][\w.-]*)$/i.exec(path)?.[1];
  return executable && !!name && !CODE_EXTENSION.test(name) && !isHelper(name) && !/\.md(\.hbs)?$/i.test(name);
}

/** A plugin at the root of its repository brings that repository's tests, sources and documents along. */
function reportPublic(draft: Draft, loose: readonly BoxFile[]): void {
  const shipped = loose.filter(({ path }) => draft.has(`public/${path}`));
  if (shipped.length < MANY_FILES) return;
  const sizes = new Map<string, number>();
  for (const { path, data } of shipped) {
    const top = path.replace(/\/.*/, "/");
    sizes.set(top, (sizes.get(top) ?? 0) + data.length);
  }
  const largestFirst = [...sizes].sort(([, a], [, b]) => b - a).map(([top]) => top);
  const message = `Every box gets ${shipped.length} files that belong to no part: ${someOf(largestFirst)}.`;
  const fix = "If the plugin does not need some of them when it runs, move those out of public/.";
  draft.diagnostics.push(note("import-adapted", message, fix, { file: "public" }));
}

/** Every file that is no part keeps its path in the boxes, since scripts and text find it by that path. */
export function importLooseFiles(draft: Draft): void {
  const loose = draft.original.files.files.filter(({ path }) => !draft.taken.has(path));
  const waking = new Map(draft.homes.map((box) => [box, wouldWake(draft, box, loose)]));
  const skills = loose.filter(({ path }) => /^skills\/.+\/SKILL\.md$/.test(path));
  const skillFolders = skills.map(({ path }) => `${posix.dirname(path)}/`);
  const unused: string[] = [];
  const tops = new Set(loose.flatMap(({ path }) => REPOSITORY_FILE.exec(path) ?? []));
  const setAside = [...tops].filter((top) => !isNamedFromRoot(draft, top));
  for (const file of loose) {
    const { path } = file;
    if (ROOT_DOCUMENT.test(path) || isPlainBin(file)) {
      draft.add(path, file);
      continue;
    }
    if (setAside.some((top) => (top.endsWith("/") ? path.startsWith(top) : path === top))) {
      // The leading dot is removed, so that an ignore file has no effect in its new folder.
      draft.add(`${UNUSED}/${path.replace(/^\.(?=git\w+$)/, "_")}`, file);
      continue;
    }
    const isSkillLeftOut = (box: BoxName): boolean =>
      skillFolders.some((folder) => path.startsWith(folder) && waking.get(box)?.has(`${folder}SKILL.md`));
    const boxes = boxesOf(draft, path, skillFolders).filter(
      (box) => !waking.get(box)?.has(path) && !isSkillLeftOut(box),
    );
    if (boxes.length) draft.ship(boxes, path, file);
    else {
      draft.add(`${UNUSED}/${path}`, file);
      unused.push(path);
    }
  }
  if (setAside.length) {
    const message = `These files belong to the original's repository and not to the plugin, so no box has them: ${setAside.join(", ")}.`;
    const fix = "Move what you still need to the project's root, and delete the rest.";
    draft.diagnostics.push(note("import-adapted", message, fix, { file: UNUSED }));
  }
  reportPublic(draft, loose);
  if (unused.length) {
    const message = `The original's manifest keeps its host from loading ${someOf(unused)}, so no box has that.`;
    draft.diagnostics.push(
      note("import-left-out", message, "Move out what you want, and delete the rest.", { file: UNUSED }),
    );
  }
  for (const { code, file = "", line, message, fix } of new Map(
    draft.original.readings.flatMap(({ problems }) => problems).map((problem) => [problem.file, problem]),
  ).values()) {
    const copy =
      draft.layouts.map((box) => `native/${box}/${file}`).find((path) => draft.has(path)) ?? `public/${file}`;
    const text = `${message} It was copied as it is, and the other boxes get nothing from it (${code}).`;
    draft.diagnostics.push(warning("import-unreadable", text, `${fix} Then import again.`, { file: copy, line }));
  }
  keepRunFiles(draft);
  keepModuleTypes(draft);
}

/** A hook or server finds what it imports at the old path, even among a layout's own files or in a skill that has moved. */
function keepRunFiles(draft: Draft): void {
  // A host would load these as a part or a manifest.
  const loadable = /(?:^|\/)SKILL\.md$|^(?:agents|commands|rules)\/.*\.(?:mdc?|toml)$/;
  for (const file of draft.runFiles) {
    if (loadable.test(file.path) || file.path === PACKAGE_FILE) continue;
    const isLayoutsOwn = (box: BoxName): boolean =>
      importerOf(box).ownPaths.test(file.path) || isGeneratedIn(box, file.path);
    const isConfig = file.path.endsWith(".json") && draft.layouts.some(isLayoutsOwn);
    if (!isConfig) draft.keepInPlace(file, (box) => file.path.includes("/") || !isLayoutsOwn(box));
    const boxes = draft.lacking(file.path).filter((box) => !draft.homes.includes(box) && !draft.twins.has(box));
    const message = `A hook or server may read ${file.path}, which this box cannot have at that path.`;
    const fix = "If it does, keep what it needs in a file of public/.";
    if (boxes.length) draft.diagnostics.push(note("import-moved", message, fix, { boxes }));
  }
}
