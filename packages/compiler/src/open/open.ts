import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Diagnostic, DiagnosticError, error, note } from "@hostpack/core";
import { atMember, FileTree, type PluginFiles, type ReadingHost, Report } from "@hostpack/host-kit/read";
import { incompleteAdapter, SHIPPED_HOSTS } from "../hosts";
import { findConfig } from "../load/load-workspace";
import { type BuildPlan, planBuild } from "../plan/plan-build";
import { withProgress } from "../progress";
import { readFolder } from "./read-folder";
import { type FoundMarketplace, type ListedPlugin, readListedPlugin, readMarketplace } from "./read-marketplace";
import { Readers } from "./readers";

export interface OpenedFolder {
  files: PluginFiles;
  /** How its marketplace lists it. Absent for the plugin in the folder that was given. */
  listed?: ListedPlugin;
}

/** What `check` and `inspect` work on: a source tree's plan, or else plugin folders that anyone may have made. */
export interface Opened {
  dir: string;
  readers: Readers;
  plan?: BuildPlan;
  marketplace?: FoundMarketplace;
  folders: OpenedFolder[];
  /** What kept something from being read. The plan has its own diagnostics. */
  diagnostics: Diagnostic[];
}

/** A source tree's modules run, unless `readOnly` is set. In any other folder nothing runs. */
export async function open(dir: string, { readOnly }: { readOnly?: boolean } = {}): Promise<Opened> {
  if (!readOnly && findConfig(dir)) return openPlan(await planBuild({ dir }));
  const opened: Opened = { dir, readers: await Readers.load(SHIPPED_HOSTS), folders: [], diagnostics: [] };
  attempt(opened, () => openFolders(opened));
  return opened;
}

export async function openPlan(plan: BuildPlan): Promise<Opened> {
  const readers = await Readers.load(plan.hosts);
  const unread = plan.hosts.all.filter(({ name }) => !readers.find(name));
  const diagnostics = unread.map((host) =>
    incompleteAdapter(host, "reader", "its box was built but not examined", note),
  );
  return { dir: plan.dir, readers, plan, folders: [], diagnostics };
}

/** The host to which a catalogue's path belongs. Other hosts read it only when they have none of their own. */
export function catalogueOwner({ all }: Readers, file: string): ReadingHost {
  return all.find(({ reader }) => reader.catalogues?.includes(file)) as ReadingHost;
}

function attempt({ diagnostics }: Opened, work: () => void): void {
  try {
    work();
  } catch (cause) {
    if (!(cause instanceof DiagnosticError)) throw cause;
    diagnostics.push(...cause.diagnostics);
  }
}

function hasManifest(dir: string, readers: Readers): boolean {
  return readers.hosts.boxes.some(({ name, manifestPath: path }) => {
    const stats = existsSync(join(dir, path)) && statSync(join(dir, path));
    const reader = readers.ownerOf(name)?.reader;
    if (!stats || !reader?.manifestIsCommon) return !!stats;
    const files = stats.isFile() ? [{ path, data: readFileSync(join(dir, path)), executable: false }] : [];
    return reader.claimsManifest?.(new FileTree({ name, files }));
  });
}

function openFolders(opened: Opened): void {
  const { dir, readers, folders } = opened;
  const marketplace = readMarketplace(dir, readers);
  if (marketplace) {
    opened.marketplace = marketplace;
    opened.diagnostics.push(...marketplace.problems, ...missingSources(marketplace, readers));
    for (const listed of withProgress("Reading plugins", marketplace.plugins))
      attempt(opened, () => folders.push({ files: readListedPlugin(marketplace, listed), listed }));
    if (marketplace.plugins.some(({ folder }) => folder === ".")) return;
  }
  // Asked first, so that a wrong folder such as the home folder is not read whole.
  const hasParts = !marketplace && readers.partPlaces.some((path) => existsSync(join(dir, path)));
  const files = hasParts || hasManifest(dir, readers) ? readFolder(dir) : undefined;
  if (files && readers.readLayouts(files).length) folders.push({ files });
  else if (!marketplace) {
    const fix =
      "Give a folder with a hostpack.config.ts, a plugin manifest, a marketplace catalogue or a skills folder.";
    throw new DiagnosticError(error("not-a-plugin", `${dir} holds no plugin.`, fix));
  }
}

function missingSources({ catalogues, plugins, tree }: FoundMarketplace, readers: Readers): Diagnostic[] {
  const found = new Set(plugins.flatMap(({ entries }) => entries));
  return catalogues.flatMap(({ file, entries }) => {
    const report = new Report(tree, [catalogueOwner(readers, file).box]);
    for (const entry of entries.filter((each) => each.source !== undefined && !found.has(each))) {
      const message = `The source of "${entry.name}", ${entry.source}, is not a folder inside the marketplace.`;
      report.error(
        "catalogue-source-missing",
        message,
        "Give its path from the marketplace's root.",
        atMember(entry, "source"),
      );
    }
    return report.diagnostics;
  });
}
