import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import {
  type BundledPackage,
  type Diagnostic,
  DiagnosticError,
  error,
  HOST_NAMES,
  type HostName,
  type Plugin,
  type SupportEntry,
} from "@hostpack/core";
import { BOXES, HOSTS } from "@hostpack/hosts";
import type { FoundPlugin, PluginFiles } from "@hostpack/hosts/found/model";
import { FileTree } from "@hostpack/hosts/found/tree";
import { asObject, asText } from "@hostpack/hosts/found/values";
import { type KnownServer, knownServers, type PluginContext, pluginContext } from "@hostpack/hosts/listings";
import { layoutsOf, MANIFESTS, PART_PLACES, readPlugin } from "@hostpack/hosts/readers";
import { readFolder } from "../folder/read-folder";
import { type FoundMarketplace, readListedPlugin, readMarketplace } from "../folder/read-marketplace";
import type { BuildPlan, PlannedPlugin } from "../plan/plan-build";
import { packagesInFolder } from "./packages";

/** A plugin as one host gets it. */
export interface View {
  host: HostName;
  plugin: FoundPlugin;
  tree: FileTree;
  servers: KnownServer[];
  context: PluginContext;
  /** What the build said of this host; empty for a folder. */
  support: SupportEntry[];
}

export interface Subject {
  name: string;
  views: View[];
  packages: BundledPackage[];
  /** For a source tree. */
  model?: Plugin;
}

export interface Target {
  subjects: Subject[];
  marketplace?: { name: string; remote: string[] };
  diagnostics: Diagnostic[];
}

function toView(plugin: FoundPlugin, files: PluginFiles, support: SupportEntry[] = []): View {
  const servers = knownServers(plugin, files);
  const context = pluginContext(plugin, files, servers);
  return { host: plugin.host, plugin, tree: new FileTree(files), servers, context, support };
}

/** The boxes that a build would write. */
export function openPlan(plan: BuildPlan): Target {
  const diagnostics = plan.diagnostics.filter(({ severity }) => severity === "error");
  return {
    // The boxes of a failed build lack parts, and a report on them would mislead.
    subjects: diagnostics.length > 0 ? [] : plan.plugins.map(toSubject),
    ...(plan.isMarketplace && { marketplace: { name: plan.marketplace.name, remote: [] } }),
    diagnostics,
  };
}

function toSubject({ plugin: model, boxes }: PlannedPlugin): Subject {
  const views = HOST_NAMES.flatMap((host) => {
    const box =
      boxes.find(({ name }) => name === HOSTS[host].box) ??
      boxes.find(({ name }) => BOXES[name].readers.includes(HOSTS[host]));
    const files = { name: model.name, files: box?.files ?? [] };
    const plugin = box && readPlugin(files, host);
    const support = box?.support.filter((entry) => entry.host === host);
    return plugin ? [toView(plugin, files, support)] : [];
  });
  return { name: model.name, views, packages: boxes.flatMap(({ packages }) => packages), model };
}

/** A plugin folder or a marketplace, made by anyone. None of its code runs. */
export function openFolder(dir: string): Target {
  const marketplace = readMarketplace(dir);
  const target = marketplace ? openMarketplace(marketplace) : { subjects: [], diagnostics: [] };
  // Asked first, so that a wrong folder such as the home folder is not read whole.
  const signs = [...Object.values(MANIFESTS), ...(marketplace ? [] : PART_PLACES)];
  const isListed = marketplace?.plugins.some(({ folder }) => folder === ".");
  if (!isListed && signs.some((path) => existsSync(join(dir, path)))) {
    addFolder(target, undefined, readFolder(dir), HOST_NAMES, dir, ".");
  }
  if (marketplace || target.subjects.length > 0) return target;
  const fix = "Give a folder with a hostpack.config.ts, a plugin manifest, a marketplace catalogue or a skills folder.";
  throw new DiagnosticError(error("not-a-plugin", `${dir} holds no plugin.`, fix));
}

function openMarketplace(marketplace: FoundMarketplace): Target {
  const { catalogues, plugins, problems, dir } = marketplace;
  const target: Target = { subjects: [], diagnostics: [...problems] };
  for (const listed of plugins) {
    try {
      addFolder(target, listed.name, readListedPlugin(marketplace, listed), listed.hosts, dir, listed.folder);
    } catch (cause) {
      if (!(cause instanceof DiagnosticError)) throw cause;
      target.diagnostics.push(...cause.diagnostics);
    }
  }
  const entries = catalogues.flatMap((catalogue) => catalogue.entries);
  for (const { name, source, file } of entries.filter((entry) => !plugins.some((p) => p.entries.includes(entry)))) {
    if (source === undefined) continue;
    const message = `The source of "${name}", ${source}, is not a folder inside the marketplace.`;
    target.diagnostics.push(
      error("catalogue-source-missing", message, "Give its path from the marketplace's root.", { file }),
    );
  }
  const remote = entries.filter(({ name, source }) => source === undefined && !plugins.some((p) => p.name === name));
  const name = asText(asObject(catalogues[0]?.value)?.name) ?? "marketplace";
  return { ...target, marketplace: { name, remote: [...new Set(remote.map((entry) => entry.name))] } };
}

/** A marketplace may send each host to another folder for the same plugin; those make one subject. */
function addFolder(
  target: Target,
  listedName: string | undefined,
  files: PluginFiles,
  hosts: readonly HostName[],
  root: string,
  folder: string,
): void {
  const layouts = layoutsOf(files);
  const views = hosts.flatMap((host) => {
    const plugin = readPlugin(files, host);
    return plugin && (listedName !== undefined || layouts.includes(plugin.layout)) ? [toView(plugin, files)] : [];
  });
  const name = listedName ?? views[0]?.plugin.name;
  if (name === undefined || views.length === 0) return;
  for (const problem of views.flatMap(({ plugin }) => plugin.problems)) {
    target.diagnostics.push({ ...problem, file: posix.join(folder, problem.file ?? "") });
  }
  const packages = packagesInFolder(files, join(root, folder));
  const known = target.subjects.find(
    (subject) => subject.name === name && !subject.views.some(({ host }) => hosts.includes(host)),
  );
  if (!known) target.subjects.push({ name, views, packages });
  else {
    known.views = [...known.views, ...views].sort((a, b) => HOST_NAMES.indexOf(a.host) - HOST_NAMES.indexOf(b.host));
    known.packages.push(...packages);
  }
}
