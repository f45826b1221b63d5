import { DiagnosticError, HOST_NAMES, hasErrors, mergeDiagnostics } from "@hostpack/core";
import { CHECKS } from "@hostpack/hosts/checks";
import { Report } from "@hostpack/hosts/found/check/report";
import { READERS } from "@hostpack/hosts/readers";
import { findConfig } from "../load/load-workspace";
import { type BuildPlan, planBuild } from "../plan/plan-build";
import { codeOf } from "./code";
import { budgetsOf, costOf } from "./costs";
import type { InspectedPlugin, InspectResult } from "./model";
import { distinct } from "./packages";
import { partsOfSubject } from "./parts";
import { openFolder, openPlan, type Subject, type Target, type View } from "./subject";

/**
 * What to inspect.
 * @example const options: InspectOptions = { dir: "downloads/their-plugin", readOnly: true };
 */
export interface InspectOptions {
  /** A source tree, a plugin folder or a marketplace. The default is the working folder. */
  dir?: string;
  /** Take no folder for a source tree, whose modules would have to run. For plugins that you do not trust. */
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
  if (!readOnly && findConfig(dir)) return inspectPlan(await planBuild({ dir }));
  try {
    return toResult("folder", openFolder(dir));
  } catch (cause) {
    if (!(cause instanceof DiagnosticError)) throw cause;
    return toResult("folder", { subjects: [], diagnostics: cause.diagnostics });
  }
}

export function inspectPlan(plan: BuildPlan): InspectResult {
  return toResult("source", openPlan(plan));
}

function toResult(from: InspectResult["from"], { subjects, marketplace, diagnostics }: Target): InspectResult {
  const together = HOST_NAMES.flatMap((host) => {
    const plugins = subjects.flatMap(({ views }) => views.find((view) => view.host === host)?.plugin ?? []);
    return marketplace && plugins.length > 0 ? [{ host, budgets: budgetsOf(host, plugins) }] : [];
  });
  return {
    ok: !hasErrors(diagnostics),
    from,
    ...(marketplace && { marketplace: { ...marketplace, together } }),
    plugins: subjects.map(toPlugin),
    diagnostics: mergeDiagnostics(diagnostics),
  };
}

/** A host's checks know only the layouts that are made for it. */
function isBroken({ host, plugin, tree }: View): boolean {
  if (!READERS[host].layouts.includes(plugin.layout)) return false;
  const report = new Report(tree, [plugin.layout]);
  CHECKS[host].install(plugin, report);
  return hasErrors(report.diagnostics);
}

function toPlugin(subject: Subject): InspectedPlugin {
  const { name, views, model, packages } = subject;
  const { version, description } = model ?? views[0]?.plugin ?? {};
  return {
    name,
    ...(version !== undefined && { version }),
    ...(description !== undefined && { description }),
    hosts: views.map(({ host }) => host),
    brokenIn: views.filter(isBroken).map(({ host }) => host),
    parts: partsOfSubject(subject),
    costs: views.map(costOf),
    ...codeOf(subject),
    packages: distinct(packages),
  };
}
