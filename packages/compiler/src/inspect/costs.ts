import type { HostName } from "@hostpack/core";
import type { FoundPlugin } from "@hostpack/hosts/found/model";
import { type ContextItem, LISTINGS, type SkillEntry, sizeOf, skillListing } from "@hostpack/hosts/listings";
import type { BudgetUse, CostItem, HostCost } from "./model";
import type { View } from "./subject";

export function costOf({ host, plugin, context }: View): HostCost {
  const measure = (item: ContextItem): CostItem => ({ kind: item.kind, id: item.id, ...sizeOf([item]) });
  return {
    host,
    standing: {
      ...sizeOf(context.standing),
      items: context.standing.map((item) => ({ ...measure(item), text: item.text })),
    },
    onDemand: { ...sizeOf(context.onDemand), items: context.onDemand.map(measure) },
    budgets: budgetsOf(host, [plugin]),
    unknownServers: context.unknownServers,
  };
}

export function budgetsOf(host: HostName, plugins: readonly FoundPlugin[]): BudgetUse[] {
  return LISTINGS[host].budgets.map((budget) => {
    const { entries, needed } = skillListing(host, plugins, budget);
    const having = (fate: SkillEntry["fate"]): string[] =>
      entries.filter((entry) => entry.fate === fate).map(({ id }) => id);
    return { ...budget, needed, losesDescription: having("loses-description"), dropsOut: having("drops-out") };
  });
}
