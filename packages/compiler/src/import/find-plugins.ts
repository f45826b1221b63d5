import fs from "node:fs";
import path from "node:path";
import {
  type BoxFile,
  compareText,
  type Diagnostic,
  DiagnosticError,
  type JsonObject,
  note,
  someOf,
  warning,
} from "@hostpack/core";
import type { PluginFiles } from "@hostpack/host-kit/read";
import { asText } from "@hostpack/host-kit/read";
import { ROOT_DOCUMENT } from "../load/load-config";
import { readFolder, realFolder } from "../open/read-folder";
import { type FoundMarketplace, type ListedPlugin, readListedPlugin, readMarketplace } from "../open/read-marketplace";
import { toPerson } from "../source/package-facts";
import { toPosix } from "../source/paths";
import { UNUSED } from "./draft";
import { IMPORTERS, readers } from "./layouts";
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
  read(): PluginFiles;
}

export interface Finding {
  candidates: Candidate[];
  /** Present when the result is a workspace. */
  marketplace?: { name: string; owner: JsonObject | string; description?: string; files: BoxFile[] };
  diagnostics: Diagnostic[];
}

function hasManifest(dir: string): boolean {
  const older = IMPORTERS.flatMap((importer) => importer.older?.manifests ?? []);
  return [...readers.manifests, ...older].some((manifest) => fs.existsSync(path.join(dir, manifest)));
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
  return { folder, label, entries: [], isListed, read: () => readFolder(path.join(dir, folder), dir) };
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
  const read = (): PluginFiles => ownShare(readListedPlugin(marketplace, plugin), plugin, all);
  return { folder, label: name, entries: entries.map(({ value }) => value), isListed: true, read };
}

/** A plugin that is given by itself may still have its parts in its marketplace's entry, or links to its neighbours. */
function findAlone(dir: string): Candidate {
  const real = realFolder(dir);
  for (let above = path.dirname(real), depth = 0; depth < 3; above = path.dirname(above), depth++) {
    const marketplace = readMarketplace(above, readers);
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

function reportCatalogues(
  { dir, catalogues, plugins, problems }: FoundMarketplace,
  candidates: Candidate[],
): Diagnostic[] {
  const diagnostics = problems.map((problem): Diagnostic => ({ ...problem, severity: "warning" }));
  const add = (report: typeof note, names: readonly string[], message: string, fix: string): void => {
    if (names.length) diagnostics.push(report("import-left-out", `${message}: ${someOf([...new Set(names)])}.`, fix));
  };
  const absent = catalogues
    .flatMap(({ entries }) => entries)
    .filter(({ name }) => !plugins.some((each) => each.name === name));
  const named = (isRemote: boolean): string[] =>
    absent.filter(({ source }) => (source === undefined) === isRemote).map(({ name }) => name);
  add(
    warning,
    named(true),
    "These entries point to other repositories, so the new marketplace lacks them",
    `Fetch each one and import it. The old catalogues are in ${UNUSED}/.`,
  );
  add(
    warning,
    named(false),
    "These entries name no folder inside the marketplace, so no host can install them",
    "Correct their sources and import again.",
  );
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
  const used = new Set(
    [...candidates.map(({ folder }) => folder), ...catalogues.map(({ file }) => file)].map(
      (each) => each.split("/")[0],
    ),
  );
  const others = fs.readdirSync(dir).filter((name) => name !== ".git" && !used.has(name) && !ROOT_DOCUMENT.test(name));
  add(
    note,
    others.sort(compareText),
    "These belong to the marketplace's repository, and were copied only where a plugin uses them",
    "Copy over what you still need.",
  );
  return diagnostics;
}

/** The plugins in a folder: itself, those that its catalogues list, or those in its subfolders. */
export function findPlugins(dir: string): Finding {
  const found = readMarketplace(dir, readers);
  const all = found ? distinct(found) : [];
  const isPlugin = hasManifest(dir);
  if (found && !all.length && !isPlugin && found.problems.length) throw new DiagnosticError(...found.problems);
  const own = path.basename(realFolder(dir));
  if (!found || (isPlugin && all.length <= 1 && all.every(({ folder }) => folder === "."))) {
    const [self] = all;
    if (found && self) return { candidates: [fromCatalogue(found, self, all)], diagnostics: [] };
    const hasParts = isPlugin || readers.partPlaces.some((place) => fs.existsSync(path.join(dir, place)));
    const below = hasParts ? [] : [".", "plugins"].flatMap((parent) => pluginsBelow(dir, parent));
    if (!below.length) return { candidates: [findAlone(dir)], diagnostics: [] };
    const marketplace = { name: own, owner: own, files: rootFiles(dir) };
    return { candidates: below.map((folder) => unlisted(dir, folder, true)), marketplace, diagnostics: [] };
  }

  const parents = new Set(all.filter(({ folder }) => folder !== ".").map(({ folder }) => path.posix.dirname(folder)));
  const strays = [...parents]
    .flatMap((parent) => pluginsBelow(dir, parent))
    .filter((folder) => !all.some((each) => each.folder === folder));
  const root: ListedPlugin[] =
    isPlugin && !all.some(({ folder }) => folder === ".") ? [{ name: own, folder: ".", hosts: [], entries: [] }] : [];
  const candidates = [
    ...[...all, ...root].map((plugin) => ({ ...fromCatalogue(found, plugin, all), isListed: !root.includes(plugin) })),
    ...strays.map((folder) => unlisted(dir, folder, false)),
  ];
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
