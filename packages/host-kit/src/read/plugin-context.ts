import { SERVER_ENTRY } from "../box";
import {
  type ContextItem,
  type InstallPlace,
  type KnownServer,
  type ListedTool,
  type SkillBudget,
  type SkillListing,
  sum,
} from "./context-cost";
import type { HostView, PluginFiles } from "./model";
import type { ReadingHost } from "./reader";
import { sentRules } from "./sent-rules";
import { FileTree } from "./tree";
import { asObject, asText } from "./values";

const NO_BUDGET: SkillBudget = {
  models: "every model",
  limit: Number.POSITIVE_INFINITY,
  unit: "characters",
  builtIn: 0,
};

const TOOLS_FILE = "server/tools.json";

export interface Size {
  characters: number;
  /** An estimate: no host's tokenizer is at hand. */
  tokens: number;
}

export interface PluginContext extends Size {
  /** What is in every request, and so in `characters` and `tokens`. The skill listing's entries come first. */
  standing: ContextItem[];
  onDemand: ContextItem[];
  /** Servers whose instructions and tools cannot be known without running them. No figure includes them. */
  unknownServers: string[];
}

/**
 * The skill listing that a host makes when these plugins, as it reads them, are the only ones installed.
 * `budget` is one of the host's budgets, by default that of the host's default model.
 */
export function skillListing(
  { reader: { contextCost } }: ReadingHost,
  plugins: readonly HostView[],
  budget?: SkillBudget,
  place?: InstallPlace,
): SkillListing {
  return contextCost.skills(plugins, budget ?? contextCost.budgets[0] ?? NO_BUDGET, place);
}

/** All that a plugin puts before one host's default model; `characters` and `tokens` are its standing context. */
export function pluginContext(
  host: ReadingHost,
  plugin: HostView,
  files: PluginFiles,
  servers: readonly KnownServer[] = knownServers(plugin, files),
): PluginContext {
  const tree = new FileTree(files);
  const rest = host.reader.contextCost.rest(plugin, servers, tree);
  const rules = sentRules(host.name, tree);
  const skills = skillListing(host, [plugin]).entries.filter(({ text }) => text);
  const standing = [...skills, ...rest.standing, ...rules.standing];
  return {
    ...sizeOf(standing),
    standing,
    onDemand: [...rest.onDemand, ...rules.onDemand],
    unknownServers: plugin.servers.map(({ name }) => name).filter((name) => !servers.some((s) => s.name === name)),
  };
}

/** The server that hostpack built, which carries its answers in a file. */
export function knownServers(plugin: HostView, files: PluginFiles): KnownServer[] {
  const own = plugin.servers.find(({ args }) => args.some((arg) => arg.endsWith(`/${SERVER_ENTRY}`)));
  const listing = own && asObject(new FileTree(files).json(TOOLS_FILE)?.value);
  if (!own || !Array.isArray(listing?.tools)) return [];
  const tools = listing.tools.filter((tool): tool is ListedTool => typeof asObject(tool)?.name === "string");
  const resources = [listing.resources, listing.resourceTemplates].flat().flatMap((each) => {
    const { name, uriTemplate, uri = uriTemplate } = asObject(each) ?? {};
    return typeof name === "string" && typeof uri === "string" ? [{ name, uri }] : [];
  });
  return [{ name: own.name, file: TOOLS_FILE, instructions: asText(listing.instructions), tools, resources }];
}

/** Tokens are reckoned at four bytes of UTF-8 each, so text in other alphabets counts for more than Latin text. */
export function sizeOf(items: readonly { text: string }[]): Size {
  return {
    characters: sum(items.map(({ text }) => text.length)),
    tokens: Math.ceil(sum(items.map(({ text }) => Buffer.byteLength(text))) / 4),
  };
}
