import { figure } from "@hostpack/core";
import { titleOf } from "../hosts";
import type { BudgetUse, HostCost, InspectedPlugin, InspectResult, RunningCode } from "./model";

// Wording that the terminal view and the page share.

export const ESTIMATE_NOTE = "Token figures (~) are estimates, at four bytes a token.";

/** Where code runs that does not run in every host. Of many hosts, it names the shorter list. */
export function hostLimit(
  { launches }: RunningCode,
  hosts: InspectedPlugin["hosts"],
): { label: "Only in" | "Not in"; titles: string[] } | undefined {
  const present = launches.map(({ host }) => host);
  const absent = hosts.filter((host) => !present.includes(host));
  if (!absent.length) return undefined;
  return present.length > Math.max(2, absent.length)
    ? { label: "Not in", titles: absent.map(titleOf) }
    : { label: "Only in", titles: present.map(titleOf) };
}

export function plural(count: number, noun: string): string {
  return `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function kindName(kind: string): string {
  return kind.replace("-", " ");
}

/** The share of the room that the host leaves for plugins. */
export function roomUsed({ needed, limit, builtIn }: BudgetUse): string {
  const percent = (100 * needed) / (limit - builtIn);
  return needed > 0 && percent < 1 ? "<1%" : `${figure(percent > 100 ? Math.ceil(percent) : Math.floor(percent))}%`;
}

/** Phrases that name the skills which a budget drops or strips of their descriptions. */
export function casualties({ losesDescription, dropsOut }: BudgetUse): { what: string; ids: string[] }[] {
  const phrase = (ids: string[], one: string, many: string): { what: string; ids: string[] }[] =>
    ids.length > 0 ? [{ what: `${plural(ids.length, "skill")} ${ids.length === 1 ? one : many}`, ids }] : [];
  return [
    ...phrase(losesDescription, "loses its description", "lose their descriptions"),
    ...phrase(dropsOut, "drops out", "drop out"),
  ];
}

/** Context that no figure includes, since only running the plugin would tell. */
export function uncountedNote({ costs, code }: InspectedPlugin): string | undefined {
  const servers = [...new Set(costs.flatMap(({ unknownServers }) => unknownServers))];
  const adders = code.filter(({ can, uses }) => (uses ?? can).includes("add context"));
  const kinds = [...new Set(adders.map(({ kind }) => `${kindName(kind)}s`))];
  const uncounted = [
    servers.length > 0 && `the tools of ${servers.join(", ")}`,
    kinds.length > 0 && `text that its ${kinds.join(" and ")} add`,
  ].filter(Boolean);
  return uncounted.length > 0
    ? `Not counted, because only running the plugin would show it: ${uncounted.join("; ")}.`
    : undefined;
}

export const PLUS_NOTE = "A + stands for servers whose tools are not counted.";

/** Such as "~120", or "~120+" when a server's tools come on top. */
export function standingTokens({ standing, unknownServers }: HostCost): string {
  return `~${figure(standing.tokens)}${unknownServers.length > 0 ? "+" : ""}`;
}

export function brokenNote({ brokenIn }: InspectedPlugin): string | undefined {
  if (brokenIn.length === 0) return undefined;
  return `${brokenIn.map(titleOf).join(" and ")} may load less than this, or nothing: hostpack check finds errors.`;
}

export function collect({ code }: InspectedPlugin, key: "urls" | "unpinned"): string[] {
  return [...new Set(code.flatMap((entry) => entry[key]))];
}

/** Such as "2 hooks, 1 server". */
export function codeCounts(code: readonly RunningCode[]): string {
  const kinds = [...new Set(code.map(({ kind }) => kind))];
  return kinds.map((kind) => plural(code.filter((entry) => entry.kind === kind).length, kindName(kind))).join(", ");
}

/** A marketplace of one plugin, as every build writes, is shown as that plugin. */
export function isOverview({ plugins, marketplace }: InspectResult): boolean {
  return plugins.length !== 1 || (marketplace?.remote.length ?? 0) > 0;
}
