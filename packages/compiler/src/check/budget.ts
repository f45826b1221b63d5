import { figure } from "@hostpack/core";
import type { HostView, ReadingHost, Report } from "@hostpack/host-kit/read";
import { pluginContext, skillListing } from "@hostpack/host-kit/read";

/**
 * Names the skills that are dropped or lose their descriptions when the plugin is installed after `others`. If that
 * happens only on a smaller model, it is a note.
 */
export function checkOverflow(host: ReadingHost, plugin: HostView, others: readonly HostView[], report: Report): void {
  for (const [index, budget] of host.reader.contextCost.budgets.entries()) {
    const { entries, needed } = skillListing(host, [...others, plugin], budget);
    const losers = entries.filter((entry) => entry.plugin === plugin.name && entry.fate !== "listed");
    if (losers.length === 0) continue;
    const dropsOut = losers[0]?.fate === "drops-out";
    const message =
      `${host.title} has ${figure(budget.limit - budget.builtIn)} ${budget.unit} for skills on ${budget.models}, ` +
      `and ${figure(needed)} are needed${others.length > 0 ? " with the other plugins" : ""}. ` +
      `${dropsOut ? "Left out" : "Listed with no description"}: ${losers.map(({ name }) => name).join(", ")}.`;
    const fix = `Shorten the ${dropsOut ? "names" : "descriptions"}, let only the user start some skills, or split the plugin.`;
    report[index === 0 ? "warning" : "note"]("listing-overflow", message, fix);
    return;
  }
}

/** Checks the author's own limit on the text that the plugin adds to every request. */
export function checkBudget(host: ReadingHost, plugin: HostView, budget: number, report: Report): void {
  const { characters, standing } = pluginContext(host, plugin, report.tree.source);
  if (characters <= budget) return;
  const largest = standing.toSorted((a, b) => b.text.length - a.text.length).slice(0, 3);
  const message = `The plugin adds ${figure(characters)} characters to every request in ${host.title}; its budget is ${figure(budget)}.`;
  const fix = `Shorten the largest entries, or raise check.budget: ${largest.map(({ kind, name, text }) => `${kind} ${name} (${figure(text.length)})`).join(", ")}.`;
  report.warning("budget-exceeded", message, fix);
}
