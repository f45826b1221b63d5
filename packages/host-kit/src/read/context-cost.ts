import { isObject, type JsonObject } from "@hostpack/core";
import type { HostView } from "./model";
import type { FileTree } from "./tree";

/** How much room a host's skill listing has, for all installed plugins together. */
export interface SkillBudget {
  /** The models that it holds for, as a noun phrase. */
  models: string;
  limit: number;
  /** What the host counts. */
  unit: "characters" | "tokens";
  /** What the host's own skills take of it. */
  builtIn: number;
}

/** Where plugins are installed, for a host whose listing names its folders. */
export interface InstallPlace {
  /** The host's own folder. */
  home: string;
  marketplace: string;
}

/** A piece of a plugin that reaches the model. */
export interface ContextItem {
  kind: "skill" | "command" | "agent" | "tool" | "server" | "rule" | "output-style";
  /** The part's own name. */
  name: string;
  /** Its name in this host. */
  id: string;
  /** Relative to the plugin's folder. */
  file: string;
  text: string;
}

/** A skill's or a command's place in the listing. `text` is empty when it drops out. */
export interface SkillEntry extends ContextItem {
  kind: "skill" | "command";
  plugin: string;
  /** What the budget does to it. A host that never shows descriptions says `listed`. */
  fate: "listed" | "loses-description" | "drops-out";
  /** Whether its description is too long for one entry, and so cut short. */
  cut?: true;
}

export interface SkillListing {
  budget: SkillBudget;
  /** In the host's order. */
  entries: SkillEntry[];
  /** The room that the plugins would need in order to be listed in full, in the budget's unit. */
  needed: number;
}

/** What a server answers to the handshake and to `tools/list`. */
export interface ServerListing {
  instructions?: string;
  tools: ListedTool[];
}

export interface ListedTool extends JsonObject {
  name: string;
}

/** A server whose tools are known without running it. */
export interface KnownServer extends ServerListing {
  name: string;
  file: string;
  /** `uri` may be a template. */
  resources?: { name: string; uri: string }[];
}

export interface ContextParts {
  /** In every request. */
  standing: ContextItem[];
  /** Loaded only when the model or the user uses it. */
  onDemand: ContextItem[];
}

/** How one host shows plugins to its model. */
export interface ContextCost {
  /** The first is for the host's default model. Empty when the listing has no limit. */
  budgets: readonly SkillBudget[];
  /** Whether the skill listing has descriptions at all. */
  showsDescriptions: boolean;
  skills(plugins: readonly HostView[], budget: SkillBudget, place?: InstallPlace): SkillListing;
  /** Everything but the skill listing. */
  rest(plugin: HostView, servers: readonly KnownServer[], tree: FileTree): ContextParts;
  /** What the user or the model calls a part. */
  idOf(plugin: HostView, kind: "skill" | "command" | "agent" | "server" | "output-style", name: string): string;
}

export function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

/** A copy of a JSON Schema with `change` applied to each subschema, the innermost first. */
export function mapSchema(schema: unknown, change: (schema: JsonObject) => JsonObject, depth = 0): unknown {
  if (!isObject(schema) || depth > 64) return schema;
  const inner = (value: unknown): unknown =>
    Array.isArray(value)
      ? value.map((item) => mapSchema(item, change, depth + 1))
      : mapSchema(value, change, depth + 1);
  const entries = Object.entries(schema).map(([key, value]) => {
    if (["properties", "$defs", "definitions"].includes(key) && isObject(value)) {
      return [key, Object.fromEntries(Object.entries(value).map(([name, member]) => [name, inner(member)]))];
    }
    const holdsSchemas = ["items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf"].includes(key);
    return [key, holdsSchemas ? inner(value) : value];
  });
  return change(Object.fromEntries(entries));
}
