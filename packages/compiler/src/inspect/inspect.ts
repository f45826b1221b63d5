import { hasErrors, mergeDiagnostics } from "@hostpack/core";
import { asText, Report } from "@hostpack/host-kit/read";
import type { Opened } from "../open/open";
import { open } from "../open/open";
import { codeOf } from "./code";
import { budgetsOf, costOf } from "./costs";
import type { InspectedPlugin, InspectResult } from "./model";
import { distinct } from "./packages";
import { partsOfSubject } from "./parts";
import { type InspectedSubject, subjectOfPlanned, subjectsOfFolders, type View } from "./subject";

/**
 * What to inspect.
 * @example const options: InspectOptions = { dir: "downloads/their-plugin", readOnly: true };
 */
export interface InspectOptions {
  /** A source tree, a plugin folder or a marketplace. The default is the working folder. */
  dir?: string;
  /** Never treat the folder as a source tree, since that would run its modules. For plugins that you do not trust. */
  readOnly?: boolean;
}

/**
 * Tells for each host what loads when, what it costs in context, and whose code runs. It writes nothing, and on a
 * plugin folder it runs none of the plugin's code.
 * @example
 * const { plugins } = await inspect({ dir: "my-plugin" });
 * for (const { host, standing } of plugins[0].costs) console.log(host, standing.characters);
 */
export async function inspect({ dir = ".", readOnly }: InspectOptions = {}): Promise<InspectResult> {
  const opened = await open(dir, { readOnly });
  const { plan, readers } = opened;
  const diagnostics = [
    ...opened.diagnostics,
    ...(plan?.diagnostics.filter(({ severity }) => severity === "error") ?? []),
  ];
  // The boxes of a failed build lack parts, and a report on them would mislead.
  const planned = hasErrors(diagnostics) ? [] : plan?.plugins;
  const subjects =
    plan && planned ? planned.map((each) => subjectOfPlanned(each, readers)) : subjectsOfFolders(opened, diagnostics);
  const marketplace = marketplaceOf(opened);
  const together = readers.all.flatMap((host) => {
    const plugins = subjects.flatMap(({ views }) => views.find((view) => view.host === host)?.plugin ?? []);
    return marketplace && plugins.length > 0 ? [{ host: host.name, budgets: budgetsOf(host, plugins) }] : [];
  });
  return {
    ok: !hasErrors(diagnostics),
    from: plan ? "source" : "folder",
    ...(marketplace && { marketplace: { ...marketplace, together } }),
    plugins: subjects.map(toPlugin),
    diagnostics: mergeDiagnostics(diagnostics),
  };
}

function marketplaceOf({ plan, marketplace }: Opened): { name: string; remote: string[] } | undefined {
  if (!marketplace) return plan?.isMarketplace ? { name: plan.marketplace.name, remote: [] } : undefined;
  const { catalogues, plugins } = marketplace;
  const remote = catalogues
    .flatMap(({ entries }) => entries)
    .filter(({ name, source }) => source === undefined && !plugins.some((plugin) => plugin.name === name));
  return {
    name: asText(catalogues[0]?.value.name) ?? "marketplace",
    remote: [...new Set(remote.map(({ name }) => name))],
  };
}

/** A host's checks know only the layouts that are made for it. */
function isBroken({ host, plugin, tree }: View): boolean {
  if (!host.boxes.includes(plugin.layout)) return false;
  const report = new Report(tree, [plugin.layout]);
  host.reader.checks.install(plugin, report);
  return hasErrors(report.diagnostics);
}

function toPlugin(subject: InspectedSubject): InspectedPlugin {
  const { name, views, model, packages } = subject;
  const { version, description } = model ?? views[0]?.plugin ?? {};
  return {
    name,
    ...(version !== undefined && { version }),
    ...(description !== undefined && { description }),
    hosts: views.map(({ host }) => host.name),
    brokenIn: views.filter(isBroken).map(({ host }) => host.name),
    parts: partsOfSubject(subject),
    costs: views.map(costOf),
    ...codeOf(subject),
    packages: distinct(packages),
  };
}
