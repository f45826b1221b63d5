import { CHANGES, compareText, type Hook, isSharedEvent, nativeBut, type Selector } from "@hostpack/core";
import type { Host } from "../adapter";
import type { Packing } from "./packing";

const MAX_NAME_LENGTH = 60;

export type HookGroup = [Hook, ...Hook[]];

/** Hooks with the same key can be one entry. */
function entryKey(host: Host, hook: Hook): string {
  // On a host's own events a hook may answer in the host's format, and no rule can join two such answers.
  if (hook.command !== undefined || hook.resident || !isSharedEvent(hook.event)) return hook.name;
  // A host's cap on context is for each entry, and a share of the rules may fill it.
  if (hook.generated) return hook.name;
  const options = Object.entries(hook.blocks[host.name] ?? {})
    .filter(([key, value]) => value !== undefined && value !== false && !host.cosmeticHookOptions?.includes(key))
    .sort(([a], [b]) => compareText(a, b));
  return JSON.stringify([hook.event, options]);
}

/** The hooks by entry, each entry's in the order of their names. */
export function groupHooks(host: Host, hooks: readonly Hook[]): HookGroup[] {
  const groups = new Map<string, HookGroup>();
  for (const hook of hooks.toSorted((a, b) => compareText(a.name, b.name))) {
    const key = entryKey(host, hook);
    if (!groups.get(key)?.push(hook)) groups.set(key, [hook]);
  }
  return [...groups.values()];
}

/** One hook that stands for a group before the host. No part's name has a plus sign, so its name is free. */
export function joinHooks(host: Host, group: HookGroup): Hook {
  const [first, second] = group;
  if (!second) return first;
  const names = group.map(({ name }) => name).join("+");
  const blocks = group.map(({ blocks }) => blocks[host.name]);
  return {
    ...first,
    name: names.length <= MAX_NAME_LENGTH ? names : `${first.name}+${group.length - 1}-more`,
    tools: group.every(({ tools }) => tools) ? [...new Set(group.flatMap(({ tools = [] }) => tools))] : undefined,
    // At worst each holds the thread for all its time.
    timeoutSeconds: group.reduce((sum, { timeoutSeconds }) => sum + timeoutSeconds, 0),
    onError: group.some(({ onError }) => onError === "deny") ? "deny" : "ignore",
    results: [...new Set(group.flatMap(({ results }) => results))],
    blocks: { [host.name]: Object.assign({}, ...blocks.toReversed()) },
  };
}

function mayMeet(a: Hook, b: Hook): boolean {
  const kindOf = (selector: Selector): string => (typeof selector === "string" ? selector : "mcp");
  const [ours, theirs] = [a.tools?.map(kindOf), b.tools?.map(kindOf)];
  return a.event === b.event && (!ours || !theirs || ours.some((kind) => theirs.includes(kind)));
}

/** Tells the author of each change that a hook in another entry will not see. */
export function reportSplitChanges(packing: Packing, groups: readonly HookGroup[]): void {
  for (const group of groups) {
    for (const hook of group) {
      const change = CHANGES.find((result) => hook.results.includes(result));
      if (!change) continue;
      const apart = groups
        .flatMap((other) => (other === group ? [] : other))
        .filter((other) => !other.generated && mayMeet(hook, other));
      if (!apart.length) continue;
      const names = apart.map(({ name }) => name).join(", ");
      const detail = `it starts ${names} separately, so that may not see the change, and of two changes one may be lost`;
      packing.report(hook, nativeBut(detail), { option: `the order of ${change}` });
    }
  }
}
