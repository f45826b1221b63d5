import type { BuildPlan } from "@hostpack/compiler";
import { type Diagnostic, DiagnosticError, error, hasErrors } from "@hostpack/core";
import { didYouMean } from "@hostpack/text";

/** The plan with only the named plugins, so that a neighbour's faults do not hold them back. */
export function selectPlugins(plan: BuildPlan, given: string | readonly string[] | undefined): BuildPlan {
  const names = [given ?? []].flat();
  if (!names.length) return plan;
  const known = plan.plugins.map(({ plugin }) => plugin.name);
  const unknown = names.filter((name) => !known.includes(name));
  // A plugin whose config does not load has no name yet.
  if (unknown.length && hasErrors(plan.diagnostics)) return plan;
  if (unknown.length) {
    const fix = (name: string): string => didYouMean(name, known) ?? `The plugins are ${known.join(", ")}.`;
    throw new DiagnosticError(
      ...unknown.map((name) => error("plugin-unknown", `There is no plugin "${name}".`, fix(name))),
    );
  }
  const plugins = plan.plugins.filter(({ plugin }) => names.includes(plugin.name));
  const others = plan.plugins.filter((each) => !plugins.includes(each));
  const isOthers = ({ file = "" }: Diagnostic): boolean =>
    others.some(({ folder }) => `${file}/`.startsWith(`${folder}/`));
  return { ...plan, plugins, diagnostics: plan.diagnostics.filter((each) => !isOthers(each)) };
}
