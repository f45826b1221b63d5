import { join } from "node:path";
import type { BoxName, Diagnostic } from "@hostpack/core";
import type { Catalogue, PluginFiles } from "@hostpack/host-kit/read";
import { atMember, Report } from "@hostpack/host-kit/read";
import type { Opened } from "../open/open";
import { catalogueOwner } from "../open/open";
import type { FoundMarketplace, ListedPlugin } from "../open/read-marketplace";
import type { Readers } from "../open/readers";
import { readRootPapers } from "./directory";
import { type Subject, within } from "./subject";

/** The plugins of a folder or marketplace. Faults in its catalogues are added to `diagnostics`. */
export function subjectsOfFolders(
  { dir, readers, marketplace, folders }: Opened,
  diagnostics: Diagnostic[],
): Subject[] {
  if (marketplace)
    diagnostics.push(...marketplace.catalogues.flatMap((catalogue) => checkCatalogue(catalogue, marketplace, readers)));
  return folders.map(({ files, listed }) => {
    const folder = listed?.folder ?? ".";
    const own = marketplace && listed && readListed(marketplace, readers, files, listed, diagnostics);
    const readings = own?.readings ?? readers.readLayouts(files);
    const guests = readers.all
      .filter(
        (host) => !readings.some((reading) => reading.host === host) && (listed?.hosts.includes(host.name) ?? true),
      )
      .flatMap(({ name }) => readers.read(name, files) ?? [])
      .filter((guest) => readings.some(({ plugin }) => plugin.layout === guest.plugin.layout));
    return { ...own, files, readings, guests, dir: join(dir, folder), relocate: within(folder) };
  });
}

function checkCatalogue(catalogue: Catalogue, { tree }: FoundMarketplace, readers: Readers): Diagnostic[] {
  const { box, reader } = catalogueOwner(readers, catalogue.file);
  const report = new Report(tree, [box]);
  reader.checks.catalogue?.(catalogue, report);
  const names = new Set<string>();
  for (const entry of catalogue.entries) {
    if (names.has(entry.name))
      report.error("catalogue-invalid", `"${entry.name}" is listed twice.`, "Rename or remove one entry.", entry);
    names.add(entry.name);
  }
  return report.diagnostics;
}

function readListed(
  marketplace: FoundMarketplace,
  readers: Readers,
  files: PluginFiles,
  listed: ListedPlugin,
  diagnostics: Diagnostic[],
): Pick<Subject, "readings" | "inherited"> {
  const layouts = new Set<BoxName>(readers.layoutsOf({ ...files, entry: undefined }));
  for (const entry of listed.entries) {
    const { box, reader } = catalogueOwner(readers, entry.file);
    const plugin = reader.read(files);
    if (plugin) layouts.add(plugin.layout);
    const report = new Report(marketplace.tree, [box]);
    const fault = reader.checks.entryFault?.(entry.name, plugin);
    if (fault)
      report.error(
        "catalogue-mismatch",
        fault,
        "Give the plugin a manifest with the entry's name.",
        atMember(entry, "name"),
      );
    const [ours, theirs] = [entry.value.version, plugin?.manifest?.value.version];
    if (typeof ours === "string" && typeof theirs === "string" && ours !== theirs) {
      const message = `The entry gives "${entry.name}" version ${ours}, and its manifest, which wins, gives ${theirs}.`;
      report.warning(
        "catalogue-mismatch",
        message,
        "Make them equal, or remove the version from the entry.",
        atMember(entry, "version"),
      );
    }
    diagnostics.push(...report.diagnostics);
  }
  return {
    readings: readers.readLayouts(files, [...layouts]),
    inherited: () => readRootPapers(marketplace.dir),
  };
}
