import type { HostView, ReadingHost } from "@hostpack/host-kit/read";
import { type ContextItem, type SkillEntry, sizeOf, skillListing } from "@hostpack/host-kit/read";
import type { BudgetUse, CostItem, HostCost } from "./model";
import type { View } from "./subject";

export function costOf({ host, plugin, context }: View): HostCost {
  const measure = (item: ContextItem): CostItem => ({ kind: item.kind, id: item.id, ...sizeOf([item]) });
  return {
    host: host.name,
    standing: {
      ...sizeOf(context.standing),
      items: context.standing.map((item) => ({ ...measure(item), text: item.text })),
    },
    onDemand: { ...sizeOf(context.onDemand), items: context.onDemand.map(measure) },
    budgets: budgetsOf(host, [plugin]),
    unknownServers: context.unknownServers,
  };
}

export function budgetsOf(host: ReadingHost, plugins: readonly HostView[]): BudgetUse[] {
  return host.reader.contextCost.budgets.map((budget) => {
    const { entries, needed } = skillListing(host, plugins, budget);
    const having = (fate: SkillEntry["fate"]): string[] =>
      entries.filter((entry) => entry.fate === fate).map(({ id }) => id);
    return { ...budget, needed, losesDescription: having("loses-description"), dropsOut: having("drops-out") };
  });
}
