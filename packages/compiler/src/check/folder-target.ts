import { existsSync } from "node:fs";
import { join } from "node:path";
import { type BoxName, DiagnosticError, error, HOST_NAMES, type HostName } from "@hostpack/core";
import { CHECKS } from "@hostpack/hosts/checks";
import { atMember, Report } from "@hostpack/hosts/found/check/report";
import type { Catalogue, PluginFiles } from "@hostpack/hosts/found/model";
import { layoutsOf, MANIFESTS, PART_PLACES, READERS, readLayouts, readPlugin } from "@hostpack/hosts/readers";
import { readFolder } from "../folder/read-folder";
import {
  type FoundMarketplace,
  type ListedPlugin,
  readListedPlugin,
  readMarketplace,
} from "../folder/read-marketplace";
import { readRootPapers } from "./directory";
import { type Subject, type Target, within } from "./subject";

/** A plugin folder or a marketplace, made by anyone. None of its code runs. */
export function openFolder(dir: string): Target {
  const marketplace = readMarketplace(dir);
  if (!marketplace) return { subjects: [openPlugin(dir)], diagnostics: [] };

  const target: Target = { subjects: [], diagnostics: [...marketplace.problems] };
  for (const catalogue of marketplace.catalogues)
    target.diagnostics.push(...checkCatalogue(catalogue, marketplace).diagnostics);
  for (const listed of marketplace.plugins) {
    try {
      target.subjects.push(openListed(marketplace, listed, target));
    } catch (cause) {
      if (!(cause instanceof DiagnosticError)) throw cause;
      target.diagnostics.push(...cause.diagnostics);
    }
  }
  const isPluginToo = Object.values(MANIFESTS).some((path) => existsSync(join(dir, path)));
  if (isPluginToo && !marketplace.plugins.some(({ folder }) => folder === ".")) target.subjects.push(openPlugin(dir));
  return target;
}

function openPlugin(dir: string): Subject {
  // Asked first, so that a wrong folder such as the home folder is not read whole.
  const signs = [...Object.values(MANIFESTS), ...PART_PLACES];
  const files = signs.some((path) => existsSync(join(dir, path))) ? readFolder(dir) : undefined;
  const readings = files ? readLayouts(files) : [];
  if (files && readings.length > 0) return { files, readings, relocate: within(".") };
  const fix = "Give a folder with a hostpack.config.ts, a plugin manifest, a marketplace catalogue or a skills folder.";
  throw new DiagnosticError(error("not-a-plugin", `${dir} holds no plugin.`, fix));
}

/** The host that a catalogue's place was made for; others only fall back on it. */
function ownerOf(file: string): HostName {
  return HOST_NAMES.find((host) => READERS[host].catalogues.includes(file)) ?? HOST_NAMES[0];
}

function reportFor(file: string, { tree }: FoundMarketplace): Report {
  return new Report(tree, READERS[ownerOf(file)].layouts.slice(0, 1));
}

function checkCatalogue(catalogue: Catalogue, marketplace: FoundMarketplace): Report {
  const report = reportFor(catalogue.file, marketplace);
  CHECKS[ownerOf(catalogue.file)].catalogue(catalogue, report);
  const names = new Set<string>();
  for (const entry of catalogue.entries) {
    if (names.has(entry.name))
      report.error("catalogue-invalid", `"${entry.name}" is listed twice.`, "Rename or remove one entry.", entry);
    names.add(entry.name);
    if (entry.source === undefined || marketplace.plugins.some(({ entries }) => entries.includes(entry))) continue;
    const message = `The source of "${entry.name}", ${entry.source}, is not a folder inside the marketplace.`;
    report.error(
      "catalogue-source-missing",
      message,
      "Give its path from the marketplace's root.",
      atMember(entry, "source"),
    );
  }
  return report;
}

function openListed(marketplace: FoundMarketplace, listed: ListedPlugin, target: Target): Subject {
  const files: PluginFiles = readListedPlugin(marketplace, listed);
  const layouts = new Set<BoxName>(layoutsOf({ ...files, entry: undefined }));
  for (const entry of listed.entries) {
    const host = ownerOf(entry.file);
    const plugin = readPlugin(files, host);
    if (plugin) layouts.add(plugin.layout);
    const report = reportFor(entry.file, marketplace);
    const fault = CHECKS[host].entryFault?.(entry.name, plugin);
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
        "Make them equal, or remove the entry's.",
        atMember(entry, "version"),
      );
    }
    target.diagnostics.push(...report.diagnostics);
  }
  return {
    files,
    readings: readLayouts(files, [...layouts]),
    inherited: () => readRootPapers(marketplace.dir),
    relocate: within(listed.folder),
  };
}
