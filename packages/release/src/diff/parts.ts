import { titleOf } from "@hostpack/compiler";
import type { PartSurface } from "../record/record";
import { type Change, change, listed, paired, trustChange } from "./change";
import { narrowings, outputLosses } from "./schema";

const RUNS = ["hook", "tool", "resource", "bin"];
const EFFECTS = ["read-only", "write", "destructive"];
/** The results with which a hook can do more than deny or ask. */
const POWERS: Record<string, string> = {
  allow: "skip the user's approval",
  rewrite: "rewrite a tool's input",
  replaceOutput: "replace a tool's output",
  keepGoing: "keep the agent going",
};

export const labelOf = ({ kind, name }: PartSurface): string => `${kind} ${name}`;

function missingFrom(known: readonly string[] | undefined, items: readonly string[] | undefined): string[] {
  return (items ?? []).filter((item) => !known?.includes(item));
}

/** The tools that `after` covers and `before` did not. No list means every tool. */
function gained(before: readonly string[] | undefined, after: readonly string[] | undefined): string[] {
  if (!before) return [];
  const isCovered = (item: string): boolean =>
    before.some((had) => item === had || item.startsWith(`${had}:`) || (had === "mcp" && item.startsWith("tool:")));
  return after ? after.filter((item) => !isCovered(item)) : ["every tool"];
}

function compareHook(before: PartSurface, after: PartSurface, name: string): Change[] {
  const more = gained(before.tools, after.tools);
  const fewer = gained(after.tools, before.tools);
  const matchers = paired(before.matchers ?? {}, after.matchers ?? {}).filter(([, old, now]) => old && old !== now);
  const powers = missingFrom(before.results, after.results).flatMap((result) => POWERS[result] ?? []);
  const wider = [
    before.event !== after.event && `now runs on ${after.event} in place of ${before.event}`,
    before.event === after.event && more.length > 0 && `now also runs for ${listed(more)}`,
    ...matchers.map(([host, old, now]) => `now matches ${now ?? "everything"} in ${titleOf(host)}, in place of ${old}`),
    powers.length > 0 && `may now ${powers.join(" and ")}`,
    before.event === after.event &&
      before.onError === "deny" &&
      after.onError !== "deny" &&
      "no longer denies when it fails",
    after.background && !before.background && "now runs in the background, and can outlast the session",
  ];
  const narrower = [
    before.event === after.event && fewer.length > 0 && `no longer runs for ${listed(fewer)}`,
    before.background && !after.background && "no longer runs in the background, so the host waits for it",
  ];
  return [
    ...wider.flatMap((clause) => (clause ? [trustChange("widened", "minor", `The ${name} ${clause}.`)] : [])),
    ...narrower.flatMap((clause) => (clause ? [change("narrowed", "minor", `The ${name} ${clause}.`)] : [])),
  ];
}

function compareTool(before: PartSurface, after: PartSurface, name: string): Change[] {
  const changes: Change[] = [];
  const narrower = narrowings(before.input ?? {}, after.input ?? {});
  if (narrower.length)
    changes.push(
      change("narrowed", "major", `The ${name} no longer accepts some input that it used to: ${narrower.join("; ")}.`),
    );
  else if (narrowings(after.input ?? {}, before.input ?? {}).length)
    changes.push(change("widened", "minor", `The ${name} accepts more kinds of input than before.`));
  const lost = before.output ? outputLosses(before.output, after.output ?? {}) : [];
  if (lost.length)
    changes.push(change("narrowed", "major", `The ${name} no longer returns all that it used to: ${lost.join("; ")}.`));
  if (EFFECTS.indexOf(after.effect ?? "") > EFFECTS.indexOf(before.effect ?? ""))
    changes.push(
      trustChange("widened", "minor", `The effect of the ${name} changed from ${before.effect} to ${after.effect}.`),
    );
  if (after.openWorld && !before.openWorld)
    changes.push(trustChange("widened", "minor", `The ${name} may now reach outside systems.`));
  return changes;
}

function compareResource(before: PartSurface, after: PartSurface, name: string): Change[] {
  // Callers never see the name of a template's variable.
  const [old, now] = [before, after].map(({ uri = "" }) => uri.replace(/\w+\}/g, "}"));
  return old === now ? [] : [change("renamed", "major", `The ${name} is now at ${after.uri}, not ${before.uri}.`)];
}

function reachOf({ paths }: PartSurface): string {
  return paths ? `applies to ${paths.join(", ")}` : "is always on";
}

function compareRule(before: PartSurface, after: PartSurface, name: string): Change[] {
  return reachOf(before) === reachOf(after)
    ? []
    : [change("changed", "minor", `From now on, the ${name} ${reachOf(after)}.`)];
}

function compareProse(before: PartSurface, after: PartSurface, name: string): Change[] {
  const changes: Change[] = [];
  for (const [host, old = before.name, now = after.name] of paired(before.aliases ?? {}, after.aliases ?? {})) {
    if (old !== now)
      changes.push(change("renamed", "major", `In ${titleOf(host)}, the ${after.kind} ${old} is now ${now}.`));
  }
  const [had, has] = [before.arguments ?? [], after.arguments ?? []];
  // Users give arguments by position, so a new name at an old place breaks nobody.
  if (has.length < had.length || had.some((each, index) => has.includes(each) && has[index] !== each))
    changes.push(
      change("narrowed", "major", `The arguments of the ${name} are now (${has.join(", ")}), not (${had.join(", ")}).`),
    );
  else if (has.length > had.length)
    changes.push(change("widened", "minor", `The ${name} also takes ${listed(has.slice(had.length))}.`));
  if (before.invocation !== after.invocation) {
    changes.push(
      after.invocation === "both"
        ? change("widened", "minor", `Both the user and the model can now start the ${name}.`)
        : change("narrowed", "major", `Only the ${after.invocation} can now start the ${name}.`),
    );
  }
  const tools = gained(before.tools, after.tools);
  if (tools.length) changes.push(trustChange("widened", "minor", `The ${name} may now use ${listed(tools)}.`));
  const unasked = gained(before.allowedTools ?? [], after.allowedTools ?? []);
  if (unasked.length)
    changes.push(trustChange("widened", "minor", `The ${name} may now use ${listed(unasked)} without asking.`));
  return changes;
}

function comparePart(before: PartSurface, after: PartSurface, all: readonly string[]): Change[] {
  const name = labelOf(after);
  const compare =
    { rule: compareRule, hook: compareHook, tool: compareTool, resource: compareResource }[after.kind] ?? compareProse;
  const changes = compare(before, after, name);
  const [had, has] = [before.hosts ?? all, after.hosts ?? all];
  const [left, joined] = [missingFrom(has, had).map(titleOf), missingFrom(had, has).map(titleOf)];
  if (left.length) changes.push(change("removed", "major", `The ${name} is no longer available in ${listed(left)}.`));
  const make = RUNS.includes(after.kind) ? trustChange : change;
  if (joined.length) changes.push(make("added", "minor", `The ${name} is now also available in ${listed(joined)}.`));
  if (before.about !== after.about) changes.push(change("changed", "patch", `Changed the description of the ${name}.`));
  // The content of a part that runs is its code, which is compared with all other code.
  if (!RUNS.includes(after.kind) && before.content !== after.content)
    changes.push(change("changed", "patch", `Changed the text of the ${name}.`));
  if (changes.length || before.definition === after.definition) return changes;
  return [change("changed", "patch", `Changed the options of the ${name}.`)];
}

function describeAdded(part: PartSurface): Change {
  const { kind, event, tools, effect, allowedTools, uri, background } = part;
  const details = [
    event && `which runs ${background ? "in the background " : ""}on ${event}${tools ? ` for ${listed(tools)}` : ""}`,
    effect && `whose effect is ${effect}`,
    kind === "rule" && `which ${reachOf(part)}`,
    uri && `at ${uri}`,
    allowedTools && `which may use ${listed(allowedTools)} without asking`,
  ];
  // Hooks deliver a rule.
  const make = RUNS.includes(kind) || kind === "rule" || allowedTools ? trustChange : change;
  return make("added", "minor", `${[`Added the ${labelOf(part)}`, ...details.filter(Boolean)].join(", ")}.`);
}

export interface PartChanges {
  changes: Change[];
  /** Each renamed part as it was and as it is. */
  renamed: [PartSurface, PartSurface][];
  /** The parts that were added or removed. */
  moved: PartSurface[];
}

/** `all` names the hosts that get a part with no `hosts`. */
export function compareParts(
  before: readonly PartSurface[],
  after: readonly PartSurface[],
  all: readonly string[],
): PartChanges {
  const [old, now] = [before, after].map((parts) => new Map(parts.map((part) => [labelOf(part), part])));
  const added = new Set(after.filter((part) => !old?.has(labelOf(part))));
  const result: PartChanges = { changes: [], renamed: [], moved: [] };
  for (const part of before) {
    const kept = now?.get(labelOf(part));
    const kin = kept ? [] : [...added].filter(({ kind }) => kind === part.kind);
    const heir =
      kin.find(({ content }) => content === part.content) ?? kin.find(({ about }) => about && about === part.about);
    if (kept) result.changes.push(...comparePart(part, kept, all));
    else if (heir) {
      added.delete(heir);
      result.renamed.push([part, heir]);
      // Nobody calls a hook or rule by its name, and a resource is read by its URI.
      const bump = ["hook", "rule", "resource"].includes(part.kind) ? "patch" : "major";
      result.changes.push(change("renamed", bump, `Renamed the ${labelOf(part)} to ${heir.name}.`));
      result.changes.push(...comparePart(part, heir, all));
    } else {
      result.moved.push(part);
      result.changes.push(change("removed", "major", `Removed the ${labelOf(part)}.`));
    }
  }
  result.moved.push(...added);
  result.changes.push(...[...added].map(describeAdded));
  return result;
}
