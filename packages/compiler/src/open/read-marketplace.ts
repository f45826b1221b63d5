import { readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { join, posix } from "node:path";
import { type Diagnostic, DiagnosticError, type HostName, LIMITS } from "@hostpack/core";
import type { Catalogue, CatalogueEntry, PluginFiles } from "@hostpack/host-kit/read";
import { FileTree, toCatalogue } from "@hostpack/host-kit/read";
import { isWithin, readFolder, realFolder } from "./read-folder";
import type { Readers } from "./readers";

/** A folder that one or more catalogues list. */
export interface ListedPlugin {
  name: string;
  /** From the marketplace's root, with forward slashes; `.` for the root itself. */
  folder: string;
  /** The hosts that are sent to this folder. */
  hosts: HostName[];
  /** Its entries, the first catalogue's first. */
  entries: CatalogueEntry[];
}

export interface FoundMarketplace {
  dir: string;
  catalogues: Catalogue[];
  /** The local plugins whose folders exist. Remote ones are only in `catalogues`. */
  plugins: ListedPlugin[];
  /** The catalogue files. */
  tree: FileTree;
  /** Catalogues that cannot be read. */
  problems: Diagnostic[];
}

/** The catalogues at a folder's root and the local plugins that they list; undefined when it has no catalogue. */
export function readMarketplace(dir: string, readers: Readers): FoundMarketplace | undefined {
  const root = realFolder(dir);
  const paths = readers.catalogues.filter((path) => {
    const stats = statInside(root, path);
    return stats?.isFile() && stats.size <= LIMITS.fileBytes;
  });
  if (paths.length === 0) return undefined;

  const files = paths.map((path) => ({ path, data: readFileSync(join(root, path)), executable: false }));
  const tree = new FileTree({ name: "", files });
  const catalogues = paths.flatMap((path) => {
    const found = tree.json(path);
    const hosts = readers.all
      .filter(({ reader }) => reader.catalogues?.find((other) => paths.includes(other)) === path)
      .map(({ name }) => name);
    return found ? [toCatalogue(found, hosts)] : [];
  });

  // One folder may be listed under several names, each entry picking its own skills.
  const plugins = new Map<string, ListedPlugin>();
  for (const { entries, hosts } of catalogues) {
    for (const entry of entries) {
      const { name, folder } = entry;
      if (folder === undefined || !statInside(root, folder)?.isDirectory()) continue;
      const key = `${folder}\0${name}`;
      const known = plugins.get(key) ?? { hosts: [], entries: [] };
      plugins.set(key, {
        name,
        folder,
        hosts: [...new Set([...known.hosts, ...hosts])],
        entries: [...known.entries, entry],
      });
    }
  }
  return { dir, catalogues, plugins: [...plugins.values()], tree, problems: tree.problems };
}

/** A listed plugin's files with its entry. Paths in a thrown `DiagnosticError` are from the marketplace's root. */
export function readListedPlugin({ dir }: FoundMarketplace, { folder, entries: [entry] }: ListedPlugin): PluginFiles {
  try {
    const files = readFolder(join(dir, folder), dir);
    if (!entry) return files;
    return {
      ...files,
      entry: { file: posix.relative(`/${folder}`, `/${entry.file}`), path: entry.path, value: entry.value },
    };
  } catch (cause) {
    if (!(cause instanceof DiagnosticError)) throw cause;
    throw new DiagnosticError(
      ...cause.diagnostics.map((found) => ({ ...found, file: posix.join(folder, found.file ?? "") })),
    );
  }
}

function statInside(root: string, path: string): Stats | undefined {
  try {
    const real = realpathSync(join(root, path));
    return isWithin(root, real) ? statSync(real) : undefined;
  } catch {
    return undefined;
  }
}
