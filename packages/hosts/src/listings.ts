import type { HostName } from "@hostpack/core";
import { SERVER_ENTRY } from "./box";
import { claudeListing } from "./claude/listing";
import { codexListing } from "./codex/listing";
import { copilotListing } from "./copilot/listing";
import {
  type ContextItem,
  type HostListing,
  type InstallPlace,
  type KnownServer,
  type ListedTool,
  type SkillBudget,
  type SkillListing,
  sum,
} from "./found/context";
import type { FoundPlugin, PluginFiles } from "./found/model";
import { FileTree } from "./found/tree";
import { asObject, asText } from "./found/values";

export type { ContextItem, KnownServer, SkillBudget, SkillEntry, SkillListing } from "./found/context";

export const LISTINGS: Record<HostName, HostListing> = {
  claude: claudeListing,
  codex: codexListing,
  copilot: copilotListing,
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
 * `budget` is one of `LISTINGS[host].budgets`, by default that of the host's default model.
 */
export function skillListing(
  host: HostName,
  plugins: readonly FoundPlugin[],
  budget?: SkillBudget,
  place?: InstallPlace,
): SkillListing {
  return LISTINGS[host].skills(plugins, budget ?? LISTINGS[host].budgets[0], place);
}

/** All that a plugin puts before one host's default model; `characters` and `tokens` are its standing context. */
export function pluginContext(
  plugin: FoundPlugin,
  files: PluginFiles,
  servers: readonly KnownServer[] = knownServers(plugin, files),
): PluginContext {
  const rest = LISTINGS[plugin.host].rest(plugin, servers, new FileTree(files));
  const standing = [...skillListing(plugin.host, [plugin]).entries.filter(({ text }) => text), ...rest.standing];
  return {
    ...sizeOf(standing),
    standing,
    onDemand: rest.onDemand,
    unknownServers: plugin.servers.map(({ name }) => name).filter((name) => !servers.some((s) => s.name === name)),
  };
}

/** The server that hostpack built, which carries its answers in a file. */
export function knownServers(plugin: FoundPlugin, files: PluginFiles): KnownServer[] {
  const own = plugin.servers.find(({ args }) => args.some((arg) => arg.endsWith(`/${SERVER_ENTRY}`)));
  const listing = own && asObject(new FileTree(files).json(TOOLS_FILE)?.value);
  if (!own || !Array.isArray(listing?.tools)) return [];
  const tools = listing.tools.filter((tool): tool is ListedTool => typeof asObject(tool)?.name === "string");
  return [{ name: own.name, file: TOOLS_FILE, instructions: asText(listing.instructions), tools }];
}

/** Tokens are reckoned at four bytes of UTF-8 each, which also allows for scripts that take more than Latin does. */
export function sizeOf(items: readonly { text: string }[]): Size {
  return {
    characters: sum(items.map(({ text }) => text.length)),
    tokens: Math.ceil(sum(items.map(({ text }) => Buffer.byteLength(text))) / 4),
  };
}
