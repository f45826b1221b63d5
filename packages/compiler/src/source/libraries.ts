import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { type Diagnostic, error, type Location } from "@hostpack/core";
import { didYouMean } from "@hostpack/text";
import { PART_LOADERS } from "../parts/index";
import type { PartSource } from "../parts/part-kind";
import { discoverParts } from "./discover";
import { CONFIG_FILES, toPosix } from "./paths";
import { type Entry, SourceTree } from "./source-tree";

/** One entry of a config's `use`. */
export interface Use {
  from: string;
  except: readonly string[];
  /** The config that has it. */
  where: Location & { file: string };
  /** The library that this config belongs to, unless it is the plugin's own. */
  user?: Library;
}

/** Another source tree, whose parts the plugin takes. Its paths are from the plugin's folder, like the plugin's own. */
export interface Library extends Use {
  folder: string;
  configFile?: string;
  root: Entry[];
  parts: PartSource[];
}

/** The library, the one that uses it, and so on up to the plugin. */
function lineage(library: Library | undefined): Library[] {
  return library ? [library, ...lineage(library.user)] : [];
}

/** A package's `exports` would hide its folder from `require.resolve`. */
function findFolder(from: string, config: string): string | undefined {
  const bases = /^\.\.?([\\/]|$)/.test(from)
    ? [path.dirname(config)]
    : (createRequire(config).resolve.paths(from) ?? []);
  const folders = bases.map((base) => path.resolve(base, from.replaceAll("\\", "/")));
  const found = folders.find((folder) => fs.existsSync(folder) && fs.statSync(folder).isDirectory());
  return found && fs.realpathSync(found);
}

export function libraryError({ where }: Use, message: string, fix: string): Diagnostic {
  return error("library-invalid", message, fix, where);
}

export function openLibrary(tree: SourceTree, use: Use, diagnostics: Diagnostic[]): Library | undefined {
  const refuse = (cause: string, fix: string): undefined =>
    void diagnostics.push(libraryError(use, `The library ${use.from} ${cause}.`, fix));
  const real = findFolder(use.from, tree.absolute(use.where.file));
  if (!real)
    return refuse("was not found", "Install its package, or give its folder as a path that starts with ./ or ../");
  const folder = toPosix(path.relative(tree.dir, real));
  if (!folder || lineage(use.user).some((user) => user.folder === folder))
    return refuse("would be used by itself", "Take it out of use.");

  const own = new SourceTree(real, real);
  const discovery = discoverParts(own);
  const moved = (file: string): string => path.posix.join(folder, file);
  diagnostics.push(
    ...[...discovery.diagnostics, ...own.diagnostics].map((each) => ({ ...each, file: moved(each.file ?? "") })),
  );
  const config = CONFIG_FILES.find((name) => discovery.root.some((entry) => entry.name === name));
  if (!config && !discovery.parts.length)
    return refuse(
      "has no parts",
      'A library is a hostpack source tree. For a package, check that its "files" include the source.',
    );
  tree.admitLibrary(real);
  const parts = discovery.parts.map((part) => ({
    ...part,
    library: folder,
    code: part.code && moved(part.code),
    markdown: part.markdown && moved(part.markdown),
    verbatim: part.verbatim && moved(part.verbatim),
    folder: part.folder && moved(part.folder),
    scripts: part.scripts?.map(moved),
  }));
  const root = discovery.root.map((entry) => ({ ...entry, path: moved(entry.path) }));
  return { ...use, folder, configFile: config && moved(config), root, parts };
}

/** As `except` spells it. */
function idOf({ kind, name }: PartSource): string {
  return `${PART_LOADERS[kind].folder}/${name}`;
}

type OpenRecords = (parts: readonly PartSource[]) => readonly PartSource[];

/** What the libraries give, apart from the exceptions. A part that arrives by two ways counts once. */
export function takenParts(libraries: readonly Library[], open: OpenRecords = (parts) => parts): PartSource[] {
  const taken = libraries.flatMap((library) => {
    const except = lineage(library).flatMap((each) => each.except);
    const isWanted = (part: PartSource): boolean => !except.includes(idOf(part));
    return open(library.parts.filter(isWanted)).filter(isWanted);
  });
  return [...new Map(taken.map((part) => [`${part.library}\0${part.code}\0${idOf(part)}`, part])).values()];
}

/** A misspelt exception would let in the very part that the author wants out. */
export function checkExceptions(libraries: readonly Library[], open: OpenRecords): Diagnostic[] {
  return libraries.flatMap((library) => {
    const parts = libraries.filter((each) => lineage(each).includes(library)).flatMap((each) => each.parts);
    const known = [...new Set([...parts, ...open(parts)].map(idOf))];
    return library.except
      .filter((id) => !known.includes(id))
      .map((id) =>
        libraryError(
          library,
          `The library ${library.from} has no part ${id}.`,
          didYouMean(id, known) ?? `Its parts are: ${known.join(", ")}.`,
        ),
      );
  });
}
