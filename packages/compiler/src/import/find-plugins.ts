import fs from "node:fs";
import path from "node:path";
import {
  type BoxFile,
  compareText,
  type Diagnostic,
  DiagnosticError,
  type JsonObject,
  note,
  warning,
} from "@hostpack/core";
import { asText } from "@hostpack/host-kit/read";
import { ROOT_DOCUMENT } from "../load/load-config";
import { readFolder, realFolder } from "../open/read-folder";
import { type FoundMarketplace, type ListedPlugin, readListedPlugin, readMarketplace } from "../open/read-marketplace";
import { toPerson } from "../source/package-facts";
import { toPosix } from "../source/paths";
import { type Given, UNUSED } from "./draft";
import { joinTwins } from "./join-twins";
import { allReaders, IMPORTERS, LAYOUTS, manifestOf, READ_LAYOUTS, readers } from "./layouts";
import { findProjectFolder, readProjectFolder } from "./project-folder";
import { ownShare } from "./shared-folder";

/** A plugin that has been found and not yet read. */
export interface Candidate {
  /** From the folder that was given. */
  folder: string;
  /** Its name in the catalogue, or else its folder's. */
  label: string;
  entries: JsonObject[];
  /** False for a plugin that lies in the marketplace and that no catalogue offers. */
  isListed: boolean;
  /** Its folders for other hosts. */
  twinFolders?: string[];
  read(diagnostics: Diagnostic[]): Given;
}

export interface Finding {
  candidates: Candidate[];
  /** Present when the result is a workspace. */
  marketplace?: { name: string; owner: JsonObject | string; description?: string; files: BoxFile[] };
  diagnostics: Diagnostic[];
}

function hasManifest(dir: string, layouts = READ_LAYOUTS): boolean {
  const older = IMPORTERS.flatMap((importer) => importer.older?.manifests ?? []);
  return [...layouts.map(manifestOf), ...older].some((manifest) => fs.existsSync(path.join(dir, manifest)));
}

function pluginsBelow(dir: string, parent: string): string[] {
  if (!fs.statSync(path.join(dir, parent), { throwIfNoEntry: false })?.isDirectory()) return [];
  return fs
    .readdirSync(path.join(dir, parent), { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !entry.name.startsWith("."))
    .map(({ name }) => path.posix.join(parent, name))
    .filter((folder) => hasManifest(path.join(dir, folder)))
    .sort(compareText);
}

function unlisted(dir: string, folder: string, isListed: boolean): Candidate {
  const label = path.basename(path.resolve(dir, folder));
  return { folder, label, entries: [], isListed, read: () => ({ files: readFolder(path.join(dir, folder), dir) }) };
}

/** A folder that has a manifest is one plugin, even if two catalogues give it two names. */
function distinct({ dir, plugins }: FoundMarketplace): ListedPlugin[] {
  const isOne = (a: ListedPlugin, b: ListedPlugin): boolean =>
    a.folder === b.folder &&
    (a === b || (a.entries[0]?.file !== b.entries[0]?.file && hasManifest(path.join(dir, a.folder))));
  return plugins
    .filter((plugin) => plugins.find((other) => isOne(other, plugin)) === plugin)
    .map((plugin) => ({
      ...plugin,
      entries: plugins.filter((other) => isOne(plugin, other)).flatMap(({ entries }) => entries),
    }));
}

function fromCatalogue(marketplace: FoundMarketplace, plugin: ListedPlugin, all: readonly ListedPlugin[]): Candidate {
  const { name, folder, entries } = plugin;
  const read = (): Given => ({ files: ownShare(readListedPlugin(marketplace, plugin), plugin, all) });
  return { folder, label: name, entries: entries.map(({ value }) => value), isListed: true, read };
}

/** A plugin that is given by itself may still have its parts in its marketplace's entry, or links to its neighbours. */
function findAlone(dir: string): Candidate {
  const real = realFolder(dir);
  for (let above = path.dirname(real), depth = 0; depth < 3; above = path.dirname(above), depth++) {
    const marketplace = readMarketplace(above, allReaders);
    const folder = toPosix(path.relative(above, real));
    const [plugin, second] = marketplace ? distinct(marketplace).filter((each) => each.folder === folder) : [];
    if (marketplace && plugin && !second) return { ...fromCatalogue(marketplace, plugin, [plugin]), folder: "." };
  }
  return unlisted(dir, ".", true);
}

function rootFiles(dir: string): BoxFile[] {
  return fs
    .readdirSync(dir, { withFileTypes: true })
    .filter((entry) => entry.isFile() && ROOT_DOCUMENT.test(entry.name))
    .map(({ name }) => ({ path: name, data: fs.readFileSync(path.join(dir, name)), executable: false }));
}

function leftOut(report: typeof note, names: readonly string[], message: string, fix: string): Diagnostic[] {
  return names.length ? [report("import-left-out", `${message}: ${[...new Set(names)].join(", ")}.`, fix)] : [];
}

/** The catalogues' entries that lead to no plugin here. */
function reportAbsent({ catalogues, plugins, problems }: FoundMarketplace): Diagnostic[] {
  const absent = catalogues
    .flatMap(({ entries }) => entries)
    .filter(({ name }) => !plugins.some((each) => each.name === name));
  const named = (isRemote: boolean): string[] =>
    absent.filter(({ source }) => (source === undefined) === isRemote).map(({ name }) => name);
  return [
    ...problems.map((problem): Diagnostic => ({ ...problem, severity: "warning" })),
    ...leftOut(
      warning,
      named(true),
      "These entries point to other repositories, so the new marketplace lacks them",
      "Fetch each one and import it.",
    ),
    ...leftOut(
      warning,
      named(false),
      "These entries name no folder inside the marketplace, so no host can install them",
      "Correct their sources and import again.",
    ),
  ];
}

function reportCatalogues(found: FoundMarketplace, candidates: Candidate[]): Diagnostic[] {
  const { dir, catalogues } = found;
  const diagnostics = reportAbsent(found);
  const add = (...finding: Parameters<typeof leftOut>): number => diagnostics.push(...leftOut(...finding));
  add(
    note,
    candidates.filter(({ isListed }) => !isListed).map(({ label }) => label),
    "No catalogue lists these plugins, so they were imported but the marketplace excludes them",
    'To offer one, remove its "!" pattern from the root config.',
  );
  const carried =
    /^(?:name|source|description|version|author|homepage|repository|license|keywords|displayName|strict|skills|agents|commands|hooks|\w+Servers|outputStyles|dependencies|userConfig)$/;
  const keys = candidates.flatMap(({ entries }) => entries.flatMap(Object.keys)).filter((key) => !carried.test(key));
  add(
    note,
    keys,
    "These keys of the old entries are missing from at least one of the new catalogues",
    `They are still in ${UNUSED}/.`,
  );
  return [
    ...diagnostics,
    ...reportOthers(
      dir,
      candidates,
      catalogues.map(({ file }) => file),
    ),
  ];
}

/** What lies on the way to the plugins' folders and belongs to none of them. */
function reportOthers(dir: string, candidates: readonly Candidate[], catalogues: readonly string[]): Diagnostic[] {
  const used = [...candidates.flatMap(({ folder, twinFolders = [] }) => [folder, ...twinFolders]), ...catalogues];
  const othersIn = (parent: string): string[] =>
    fs.readdirSync(path.join(dir, parent)).flatMap((name) => {
      const entry = path.posix.join(parent, name);
      if (name === ".git" || used.includes(entry) || ROOT_DOCUMENT.test(entry)) return [];
      return used.some((each) => each.startsWith(`${entry}/`)) ? othersIn(entry) : [entry];
    });
  const message = "These belong to the marketplace's repository, and were copied only where a plugin uses them";
  return leftOut(note, othersIn(".").sort(compareText), message, "Copy over what you still need.");
}

/** Any program's repository may have a folder called hooks or commands, so this looks for the parts themselves. */
function holdsParts(dir: string): boolean {
  const names = (folder: string): string[] =>
    fs.statSync(path.join(dir, folder), { throwIfNoEntry: false })?.isDirectory()
      ? fs.readdirSync(path.join(dir, folder)).map((name) => `${folder}/${name}`)
      : [];
  const markdown = ["agents", "commands"].flatMap(names).filter((file) => /(?<!\/readme)\.md$/i.test(file));
  const folders = names(".").filter((folder) => !/^\.\/(?:\.|node_modules$)/.test(folder));
  const skills = [".", ...folders, ...folders.flatMap(names)].map((folder) => `${folder}/SKILL.md`);
  const places = ["hooks/hooks.json", ...markdown, ...skills];
  return places.some((place) => fs.existsSync(path.join(dir, place)));
}

/** The plugins in a folder: itself, those that its catalogues list, or those in its subfolders. */
export function findPlugins(dir: string): Finding {
  const found = readMarketplace(dir, allReaders);
  const all = found ? distinct(found) : [];
  const isPlugin = hasManifest(dir);
  if (found && !all.length && !isPlugin && found.problems.length) throw new DiagnosticError(...found.problems);
  const own = path.basename(realFolder(dir));
  if (!found || (isPlugin && all.length <= 1 && all.every(({ folder }) => folder === "."))) {
    const [self] = all;
    if (found && self) return { candidates: [fromCatalogue(found, self, all)], diagnostics: reportAbsent(found) };
    const project = isPlugin ? undefined : findProjectFolder(realFolder(dir));
    const hasParts = isPlugin || readers.partPlaces.some((place) => fs.existsSync(path.join(dir, place)));
    const below = hasParts ? [] : [".", "plugins", ...READ_LAYOUTS].flatMap((parent) => pluginsBelow(dir, parent));
    if (project && !below.length && (!project.isWhole || !holdsParts(dir))) {
      const read = (diagnostics: Diagnostic[]): Given => readProjectFolder(project, diagnostics);
      const label = path.basename(project.project);
      return { candidates: [{ folder: ".", label, entries: [], isListed: true, read }], diagnostics: [] };
    }
    if (!below.length) return { candidates: [findAlone(dir)], diagnostics: found ? reportAbsent(found) : [] };
    const marketplace = { name: own, owner: own, files: rootFiles(dir) };
    const candidates = joinTwins(
      dir,
      below.map((folder) => unlisted(dir, folder, true)),
    );
    return { candidates, marketplace, diagnostics: reportOthers(dir, candidates, []) };
  }

  const parents = new Set(all.filter(({ folder }) => folder !== ".").map(({ folder }) => path.posix.dirname(folder)));
  // A host with no catalogue may have its folder beside the others', as in dist/.
  for (const parent of [...parents].filter((each) => READ_LAYOUTS.some((box) => box === path.posix.basename(each))))
    for (const box of READ_LAYOUTS) parents.add(path.posix.join(parent, "..", box));
  const strays = [...parents]
    .flatMap((parent) => pluginsBelow(dir, parent))
    .filter((folder) => !all.some((each) => each.folder === folder));
  // Some marketplaces describe themselves in a manifest beside Cursor's catalogue.
  const isRootPlugin = hasManifest(dir, LAYOUTS) || (isPlugin && holdsParts(dir));
  const root: ListedPlugin[] =
    isRootPlugin && !all.some(({ folder }) => folder === ".")
      ? [{ name: own, folder: ".", hosts: [], entries: [] }]
      : [];
  const candidates = joinTwins(dir, [
    ...[...all, ...root].map((plugin) => ({ ...fromCatalogue(found, plugin, all), isListed: !root.includes(plugin) })),
    ...strays.map((folder) => unlisted(dir, folder, false)),
  ]);
  const field = (pick: (value: JsonObject) => unknown): unknown =>
    found.catalogues.map(({ value }) => pick(value)).find(Boolean);
  const name = asText(field(({ name }) => name)) ?? own;
  const owner = toPerson(field(({ owner }) => owner));
  const description =
    asText(field((value) => value.description ?? Object(value.metadata).description))?.trim() || undefined;
  const catalogues = found.tree.source.files.map((file) => ({ ...file, path: `${UNUSED}/${file.path}` }));
  const marketplace = {
    name,
    owner: owner ? { ...owner } : name,
    description,
    files: [...rootFiles(dir), ...catalogues],
  };
  return { candidates, marketplace, diagnostics: reportCatalogues(found, candidates) };
}
