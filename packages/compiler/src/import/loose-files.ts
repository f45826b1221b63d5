import { posix } from "node:path";
import { BOX_NAMES, type BoxFile, type BoxName, note, warning } from "@hostpack/core";
import { BOXES } from "@hostpack/hosts";
import type { FoundPlugin } from "@hostpack/hosts/found/model";
import { declaredParts } from "@hostpack/hosts/found/plugin";
import { IMPORTERS } from "@hostpack/hosts/importers";
import { MANIFESTS } from "@hostpack/hosts/readers";
import { writeJson } from "@hostpack/hosts/text/json";
import { ROOT_DOCUMENT } from "../load/load-config";
import { CODE_EXTENSION, isHelper } from "../source/paths";
import { type Draft, UNUSED } from "./draft";

function filesOfParts(readings: readonly FoundPlugin[]): string[] {
  return readings.flatMap(({ skills, agents, commands, hooks, servers }) =>
    [...skills, ...agents, ...commands, ...hooks, ...servers].map(({ file }) => file),
  );
}

/** The loose files that a box's hosts would load, now that no manifest steers them elsewhere. */
function wouldWake(draft: Draft, box: BoxName, loose: readonly BoxFile[]): Set<string> {
  const given = draft.tree.json(MANIFESTS[box])?.value;
  const manifest = { $schema: Object(given).$schema, name: "probe" };
  const stub = { path: MANIFESTS[box], data: Buffer.from(writeJson(manifest)), executable: false };
  return new Set(filesOfParts(IMPORTERS[box].read({ name: "probe", files: [...loose, stub] })));
}

/** The boxes that need the scripts in hooks/. */
function hookBoxes({ original, homes }: Draft): readonly BoxName[] {
  const hosts = original.readings.filter((reading) => declaredParts(reading).hooks.length).map(({ host }) => host);
  const boxes = BOX_NAMES.filter((box) => BOXES[box].readers.some(({ name }) => hosts.includes(name)));
  return boxes.length > 1 ? BOX_NAMES : boxes.length ? boxes : [homes[0]];
}

function boxesOf(draft: Draft, path: string, brokenSkills: readonly string[]): readonly BoxName[] {
  const claimants = BOX_NAMES.filter((box) => IMPORTERS[box].ownPaths.test(path));
  const homes = claimants.filter((box) => draft.homes.includes(box));
  if (homes.length) return homes;
  // Manifests for other programs describe the original's layout, and no other.
  const isForeign = /^(?:\.[\w-]*plugin\/|gemini-extension\.json$)/.test(path);
  if (claimants.length || isForeign || brokenSkills.some((folder) => path.startsWith(folder))) return [draft.homes[0]];
  return path.startsWith("hooks/") ? hookBoxes(draft) : BOX_NAMES;
}

/** A program that the build ships as it is and puts on PATH where it can. It would bundle one in JavaScript. */
function isPlainBin({ path, executable }: BoxFile): boolean {
  const name = /^bin\/([a-z\d][\w.-]*)$/i.exec(path)?.[1];
  return executable && !!name && !CODE_EXTENSION.test(name) && !isHelper(name) && !/\.md(\.hbs)?$/i.test(name);
}

/** Every file that is no part keeps its path in the boxes, since scripts and text find it by that path. */
export function importLooseFiles(draft: Draft): void {
  const loose = draft.original.files.files.filter(({ path }) => !draft.taken.has(path));
  const waking = new Map(draft.homes.map((box) => [box, wouldWake(draft, box, loose)]));
  const skills = loose.filter(({ path }) => /^skills\/.+\/SKILL\.md$/.test(path));
  const skillFolders = skills.map(({ path }) => `${posix.dirname(path)}/`);
  const unused: string[] = [];
  for (const file of loose) {
    const { path } = file;
    if (ROOT_DOCUMENT.test(path) || isPlainBin(file)) {
      draft.add(path, file);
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
  if (unused.length) {
    const message = `The original's manifest keeps its host from loading ${listed(unused)}, so no box has that.`;
    draft.diagnostics.push(
      note("import-left-out", message, "Move out what you want, and delete the rest.", { file: UNUSED }),
    );
  }
  for (const { code, file = "", line, message, fix } of new Map(
    draft.original.readings.flatMap(({ problems }) => problems).map((problem) => [problem.file, problem]),
  ).values()) {
    const copy = BOX_NAMES.map((box) => `native/${box}/${file}`).find((path) => draft.has(path)) ?? `public/${file}`;
    const text = `${message} It was copied as it is, and gives the other boxes nothing (${code}).`;
    draft.diagnostics.push(warning("import-unreadable", text, `${fix} Then import again.`, { file: copy, line }));
  }
  keepScriptsCommonJs(draft);
}

/** Node asks the nearest package.json what a .js file is, and some hosts run a box in place, below the project's. */
function keepScriptsCommonJs(draft: Draft): void {
  const { files } = draft.original.files;
  if (draft.ships(draft.homes[0], "package.json")) return;
  const isNodeScript = ({ path, data }: BoxFile): boolean =>
    path.endsWith(".js") || /^#!.*\bnode\b/.test(Buffer.from(data.subarray(0, 80)).toString());
  if (!files.some(isNodeScript)) return;
  const description = "Keeps Node from reading this plugin's scripts by the type of a package.json further up.";
  draft.ship(BOX_NAMES, "package.json", writeJson({ private: true, description }));
}

/** Up to three names, and how many more there are. */
export function listed(names: readonly string[]): string {
  return names.slice(0, 3).join(", ") + (names.length > 3 ? ` and ${names.length - 3} more` : "");
}
