import type { BundledPackage, Diagnostic, HostName } from "@hostpack/core";

/**
 * An amount of text. `tokens` is an estimate.
 * @example console.log(`${cost.standing.characters} characters, about ${cost.standing.tokens} tokens`);
 */
export interface TextSize {
  characters: number;
  tokens: number;
}

/**
 * One piece of a plugin that reaches the model.
 * @example const listing = cost.standing.items.filter(({ kind }) => kind === "skill").map(({ text }) => text);
 */
export interface CostItem extends TextSize {
  kind: "skill" | "command" | "agent" | "tool" | "server" | "rule" | "output-style";
  /** Its name in this host. */
  id: string;
  /** Exactly what the model gets. Left out for what comes on demand. */
  text?: string;
}

/**
 * A skill listing against one of a host's budgets.
 * @example const tight = cost.budgets.filter(({ losesDescription }) => losesDescription.length > 0);
 */
export interface BudgetUse {
  /** The models that have this budget. */
  models: string;
  /** What the host counts: the unit of the three figures. */
  unit: "characters" | "tokens";
  limit: number;
  /** What the host's own skills take. */
  builtIn: number;
  /** The room that these skills would need in order to be listed in full. */
  needed: number;
  /** The skills that are listed by name alone. */
  losesDescription: string[];
  /** The skills that are not listed at all. */
  dropsOut: string[];
}

/**
 * What a plugin costs in one host's context, with no other plugin installed.
 * @example const cost = plugin.costs.find(({ host }) => host === "claude");
 */
export interface HostCost {
  host: HostName;
  /** In every request. */
  standing: TextSize & { items: CostItem[] };
  /** Loaded only when the model or the user uses it. */
  onDemand: TextSize & { items: CostItem[] };
  /** The first is that of the host's default model. */
  budgets: BudgetUse[];
  /** Servers whose tools cannot be known without running them. No figure includes them. */
  unknownServers: string[];
}

/**
 * How one host takes one part.
 * @example const missing = plugin.parts.filter(({ hosts }) => hosts.codex?.level === "absent");
 */
export interface PartInHost {
  level: "native" | "emulated" | "absent";
  /** Its name in this host; for a hook, its event. */
  id?: string;
  /** When it loads. */
  loads?: string;
  /** How it is emulated, why it is absent, and where it differs. */
  notes: string[];
}

/**
 * One part across the hosts.
 * @example for (const { kind, name, hosts } of plugin.parts) console.log(kind, name, hosts.claude?.id);
 */
export interface InspectedPart {
  kind: CostItem["kind"] | "resource" | "hook" | "bin" | "language-server" | "monitor";
  name: string;
  /** From the plugin's folder. */
  file: string;
  hosts: Partial<Record<HostName, PartInHost>>;
}

/**
 * Something that runs because the plugin is installed.
 * @example const guards = plugin.code.filter(({ can }) => can.includes("block"));
 */
export interface RunningCode {
  kind: "hook" | "server" | "bin" | "script" | "language-server" | "monitor" | "inline-command";
  name: string;
  /** From the plugin's folder. */
  file: string;
  line?: number;
  /** What each host that runs it starts: a command, a URL or a prompt. */
  launches: { host: HostName; runs: string }[];
  /** When it starts. */
  starts: string;
  /** What the host hands it. Like any program, it can also read whatever the user can. */
  sees: string[];
  /** What the host lets its answer do. */
  can: string[];
  /** For a hook in a source tree: those of `can` that appear in its code. */
  uses?: string[];
  notes: string[];
  /** The remote addresses in its configuration. */
  urls: string[];
  /** Packages that it downloads at whatever version is newest. */
  unpinned: string[];
}

/**
 * For one plugin: whose code runs, what it costs in context, and what loads when.
 * @example const [{ parts, costs, code }] = (await inspect()).plugins;
 */
export interface InspectedPlugin {
  name: string;
  version?: string;
  description?: string;
  /** The hosts that load it. */
  hosts: HostName[];
  /** The hosts for which `check` finds an error in it. They may load less than `parts` shows. */
  brokenIn: HostName[];
  parts: InspectedPart[];
  costs: HostCost[];
  code: RunningCode[];
  /** Third-party code inside the plugin. */
  packages: BundledPackage[];
  /** In a plugin folder: files of code that no entry of `code` names. Those entries may load them. */
  otherCode: string[];
}

/**
 * What `inspect` found.
 * @example if (result.ok) for (const plugin of result.plugins) console.log(plugin.name, plugin.code.length);
 */
export interface InspectResult {
  /** False when a file cannot be read or a source tree does not build, so that something is missing here. */
  ok: boolean;
  /** A source tree's modules were evaluated. In a folder nothing ran. */
  from: "source" | "folder";
  marketplace?: {
    name: string;
    /** Each host's skill listing with all these plugins installed. */
    together: { host: HostName; budgets: BudgetUse[] }[];
    /** Listed plugins that live elsewhere, and so were not read. */
    remote: string[];
  };
  plugins: InspectedPlugin[];
  /** Only what kept something from being read; `check` finds the rest. */
  diagnostics: Diagnostic[];
}
