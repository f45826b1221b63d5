import { join, posix } from "node:path";
import type { BundledPackage, Diagnostic, Plugin, SupportEntry } from "@hostpack/core";
import type { PluginFiles } from "@hostpack/host-kit/read";
import { FileTree, type KnownServer, knownServers, type PluginContext, pluginContext } from "@hostpack/host-kit/read";
import type { HostSet } from "../hosts";
import type { Opened } from "../open/open";
import type { Readers, Reading } from "../open/readers";
import type { PlannedPlugin } from "../plan/plan-build";
import { packagesInFolder } from "./packages";

/** A plugin as one host gets it. */
export interface View extends Reading {
  /** The hosts that the project knows. */
  hosts: HostSet;
  tree: FileTree;
  servers: KnownServer[];
  context: PluginContext;
  /** What the build said of this host; empty for a folder. */
  support: SupportEntry[];
}

export interface InspectedSubject {
  name: string;
  views: View[];
  packages: BundledPackage[];
  /** For a source tree. */
  model?: Plugin;
}

function toView({ hosts }: Readers, { host, plugin }: Reading, files: PluginFiles, support: SupportEntry[] = []): View {
  const servers = knownServers(plugin, files);
  const context = pluginContext(host, plugin, files, servers);
  return { host, hosts, plugin, tree: new FileTree(files), servers, context, support };
}

/** Each host reads its own box, or else one that it joins. */
export function subjectOfPlanned({ plugin: model, boxes }: PlannedPlugin, readers: Readers): InspectedSubject {
  const views = readers.all.flatMap((host) => {
    const [box] = host.boxes.flatMap((wanted) => boxes.filter(({ name }) => name === wanted));
    const files = { name: model.name, files: box?.files ?? [] };
    const reading = box && readers.read(host.name, files);
    return reading
      ? [
          toView(
            readers,
            reading,
            files,
            box.support.filter((entry) => entry.host === host.name),
          ),
        ]
      : [];
  });
  return { name: model.name, views, packages: boxes.flatMap(({ packages }) => packages), model };
}

/** A marketplace may send each host to another folder for the same plugin. Those folders make one subject. */
export function subjectsOfFolders({ dir, readers, folders }: Opened, diagnostics: Diagnostic[]): InspectedSubject[] {
  const subjects: InspectedSubject[] = [];
  const order = ({ host }: View): number => readers.hosts.names.indexOf(host.name);
  for (const { files, listed } of folders) {
    const { hosts = readers.hosts.names, folder = "." } = listed ?? {};
    const layouts = readers.layoutsOf(files);
    const views = hosts
      .flatMap((host) => readers.read(host, files) ?? [])
      .filter(({ plugin }) => listed || layouts.includes(plugin.layout))
      .map((reading) => toView(readers, reading, files));
    if (!views[0]) continue;
    const name = listed?.name ?? views[0].plugin.name;
    for (const problem of views.flatMap(({ plugin }) => plugin.problems)) {
      diagnostics.push({ ...problem, file: posix.join(folder, problem.file ?? "") });
    }
    const packages = packagesInFolder(files, join(dir, folder));
    const known = subjects.find(
      (subject) => subject.name === name && !subject.views.some(({ host }) => hosts.includes(host.name)),
    );
    if (!known) subjects.push({ name, views, packages });
    else {
      known.views = [...known.views, ...views].sort((a, b) => order(a) - order(b));
      known.packages.push(...packages);
    }
  }
  return subjects;
}
