import type { BoxName, HostName } from "@hostpack/core";
import type { Found, FoundJson, FoundParts, FoundPlugin, PluginFiles } from "./model";
import type { FileTree } from "./tree";
import { asText, holdsObject } from "./values";

/** How one host finds its way through a plugin and a marketplace. */
export interface HostReader {
  /** The layouts that are made for this host; it may put up with others. */
  layouts: readonly BoxName[];
  /** The catalogues that it looks for; the first that exists wins. */
  catalogues: readonly string[];
  /** Undefined when the host would not take the folder for a plugin. */
  read(files: PluginFiles): FoundPlugin | undefined;
}

interface Reading extends Partial<FoundParts> {
  host: HostName;
  layout: BoxName;
  manifest: FoundJson | undefined;
  hookSources?: FoundJson[];
  serverSources?: FoundJson[];
}

/** Sorts a reader's parts into those that load and those that are dropped. */
export function toPlugin(tree: FileTree, reading: Reading): FoundPlugin {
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
export function declaredParts(plugin: FoundPlugin): FoundParts {
  return mapParts((kind) => [...plugin[kind], ...plugin.dropped[kind]]);
}

export function declaresParts(plugin: FoundPlugin): boolean {
  return PART_KINDS.some((kind) => plugin[kind].length + plugin.dropped[kind].length > 0);
}

/** Marks a part as dropped when there is a reason; an earlier reason stays. */
export function dropIf<Part extends Found>(part: Part, reason: string | undefined | false): Part {
  return reason && !part.dropped ? { ...part, dropped: reason } : part;
}

export const PART_KINDS = [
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
  return Object.fromEntries(PART_KINDS.map((kind) => [kind, pick(kind)])) as unknown as FoundParts;
}
