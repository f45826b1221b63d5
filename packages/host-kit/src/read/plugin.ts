import type { BoxName, HostName } from "@hostpack/core";
import type { Found, FoundJson, FoundParts, HostView } from "./model";
import type { FileTree } from "./tree";
import { asText, holdsObject } from "./values";

interface Reading extends Partial<FoundParts> {
  host: HostName;
  layout: BoxName;
  manifest: FoundJson | undefined;
  hookSources?: FoundJson[];
  serverSources?: FoundJson[];
}

/** Sorts a reader's parts into those that load and those that are dropped. */
export function toPlugin(tree: FileTree, reading: Reading): HostView {
  const { host, layout, hookSources = [], serverSources = [] } = reading;
  const manifest = holdsObject(reading.manifest) ? reading.manifest : undefined;
  const { name, version, description } = { ...tree.source.entry?.value, ...manifest?.value };
  return {
    host,
    layout,
    name: asText(name) || tree.source.name,
    ...(typeof version === "string" && { version }),
    ...(typeof description === "string" && { description }),
    ...(manifest && { manifest }),
    ...mapParts((kind) => reading[kind]?.filter(({ dropped }) => !dropped) ?? []),
    dropped: mapParts((kind) => reading[kind]?.filter(({ dropped }) => dropped) ?? []),
    hookSources,
    serverSources,
    problems: tree.problems,
  };
}

/** Every part that was meant for the host, loaded or dropped. */
export function declaredParts(plugin: HostView): FoundParts {
  return mapParts((kind) => [...plugin[kind], ...plugin.dropped[kind]]);
}

export function declaresParts(plugin: HostView): boolean {
  return FOUND_KINDS.some((kind) => plugin[kind].length + plugin.dropped[kind].length > 0);
}

/** Marks a part as dropped when there is a reason; an earlier reason stays. */
export function dropIf<Part extends Found>(part: Part, reason: string | undefined | false): Part {
  return reason && !part.dropped ? { ...part, dropped: reason } : part;
}

export const FOUND_KINDS = [
  "skills",
  "agents",
  "commands",
  "hooks",
  "servers",
  "bins",
  "languageServers",
  "monitors",
  "outputStyles",
  "rules",
] as const satisfies readonly (keyof FoundParts)[];

function mapParts(pick: (kind: keyof FoundParts) => Found[]): FoundParts {
  return Object.fromEntries(FOUND_KINDS.map((kind) => [kind, pick(kind)])) as unknown as FoundParts;
}
