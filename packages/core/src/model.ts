import type { CheckOptions, Effect, McpSelector, McpServer, Person, SkillEvals } from "./authoring/definitions";
import type { Reference } from "./authoring/references";
import type { Setting } from "./authoring/settings";
import type { Placeholder } from "./authoring/text";
import type { BoxFile, JsonObject } from "./files";
import type { HookField } from "./hooks/fields";
import type { ResultKey } from "./hooks/results";
import type { ScriptJob } from "./hooks/script";
import type { ToolKind } from "./hooks/tool-call";
import type { BoxName, HostName } from "./names";
import type { DeclaredState } from "./state";

// The plugin as plain data, after loading: what every box is made from.

export type Piece = string | Reference | Placeholder;
export type Selector = ToolKind | Reference<"tool"> | McpSelector;
export type HostBlocks = Partial<Record<HostName, JsonObject>>;

export interface Part {
  kind: PartKind;
  /** From its path. An agent or command in a subfolder has a slash in it. */
  name: string;
  /** Relative to the plugin's folder. */
  file: string;
  /** Absent: all hosts. */
  hosts?: HostName[];
  blocks: HostBlocks;
}

export interface ProsePart extends Part {
  /** Empty only for a Markdown file that has none. */
  description: string;
  /** Its text in each box that the plugin builds. */
  body: Partial<Record<BoxName, Piece[]>>;
  arguments: string[];
  /** Frontmatter keys of a Markdown part that the model has no field for. Each box keeps those that it knows. */
  frontmatter: JsonObject;
}

export interface Skill extends ProsePart {
  kind: "skill";
  whenToUse?: string;
  invocation: "model" | "user" | "both";
  allowedTools?: Selector[];
  evals?: SkillEvals;
  /** Side files, with paths relative to the skill's folder. */
  files: BoxFile[];
  /** Each bundled script's path in the skill's folder, by name. */
  scripts: Record<string, string>;
}

export interface Agent extends ProsePart {
  kind: "agent";
  tools?: Selector[];
}

export interface Command extends ProsePart {
  kind: "command";
}

export interface Rule extends ProsePart {
  kind: "rule";
  /** The author's globs. Absent: it is always on. */
  paths?: string[];
  /** `paths` as a regular expression, for a path from the project's folder with forward slashes. */
  pattern?: string;
}

/** What a hook that the build has added does: send one share of the rules, or note which session a call is from. */
export type GeneratedJob = { job: "rules"; share: number } | { job: "rules-lost" } | { job: "calls"; field: string };

export interface Hook extends Part {
  kind: "hook";
  /** Present when the hook is not the author's. */
  generated?: GeneratedJob;
  event: string;
  tools?: Selector[];
  timeoutSeconds: number;
  onError: "deny" | "ignore";
  resident: boolean;
  repeat: boolean;
  background?: boolean;
  /** Present when the hook runs an existing script. */
  command?: string;
  /** The host whose format that script speaks, wherever it runs. */
  speaks?: HostName;
  /** In place of `command`, in a box for any other host. */
  script?: ScriptJob;
  /** What the hook may return: the author's list, or else a guess from its code. */
  results: ResultKey[];
  declaresResults?: boolean;
  /** The fields of its event that it may read: a guess from its code. */
  fields?: HookField[];
}

export interface Tool extends Part {
  kind: "tool";
  description: string;
  title?: string;
  effect: Effect;
  openWorld: boolean;
  idempotent?: boolean;
  needs: "projectDir"[];
  inputSchema: JsonObject;
  outputSchema?: JsonObject;
  /** The author's `output` is not an object, so `outputSchema` holds it as `result`. */
  outputWrapped: boolean;
}

export interface Resource extends Part {
  kind: "resource";
  description: string;
  title?: string;
  /** A template when it has a `{variable}`. */
  uri: string;
  mimeType?: string;
}

/** `{name}` in a resource's URI, or `{+name}`, which may hold slashes. */
export const URI_VARIABLE = /\{(\+?\w+)\}/;

/** A resource's key among the loaders of the server's program. No tool's name has a slash. */
export function resourceKey(name: string): string {
  return `resources/${name}`;
}

export interface Bin extends Part {
  kind: "bin";
  /** A script in another language, which ships as it is. */
  verbatim?: BoxFile;
}

interface PartTypes {
  skill: Skill;
  agent: Agent;
  command: Command;
  rule: Rule;
  hook: Hook;
  tool: Tool;
  resource: Resource;
  bin: Bin;
}

/** In the order in which a box gets them. Rules come before hooks, since hooks may be made to deliver them. */
export const PART_KINDS = ["skill", "agent", "command", "rule", "hook", "tool", "resource", "bin"] as const;

export type PartKind = (typeof PART_KINDS)[number];
export type PartOf<Kind extends PartKind> = PartTypes[Kind];

/** `skills`, `agents` and so on. */
export type PartLists = { [Kind in PartKind as `${Kind}s`]: PartOf<Kind>[] };

export interface PackageFacts {
  version: string;
  author?: Person;
  license?: string;
  homepage?: string;
  repository?: string;
  keywords?: string[];
}

export interface Plugin extends PackageFacts, PartLists {
  name: string;
  description: string;
  displayName?: string;
  configFile: string;
  icon?: BoxFile;
  boxes: BoxName[];
  server: { name: string; instructions?: string; url?: string };
  mcpServers: Record<string, McpServer & { blocks: HostBlocks }>;
  extensions: Record<string, JsonObject>;
  blocks: HostBlocks;
  check: CheckOptions;
  markdownSpeaks?: HostName;
  whenNodeIsMissing: "deny" | "warn";
  settings: Record<string, Setting>;
  states: DeclaredState[];
  /** A guess from their code. */
  toolsReadProjectDir: boolean;

  /** The parts that failed to load, as `kind:name`, so that references to them are not reported as well. */
  unloaded: string[];
  /** README, licence, changelog and `public/`: for the root of every box. */
  publicFiles: BoxFile[];
  nativeFiles: Partial<Record<BoxName, BoxFile[]>>;
}

export interface Marketplace {
  name: string;
  owner: Person;
  description: string;
}

export function partsOf(plugin: Plugin): Part[] {
  return PART_KINDS.flatMap((kind): Part[] => plugin[`${kind}s`]);
}

/** The parts whose code is in the plugin's own server. */
export function servedParts({ tools, resources }: Pick<Plugin, "tools" | "resources">): Part[] {
  return [...tools, ...resources];
}

export function isScopedTo(host: HostName, { hosts }: { hosts?: readonly HostName[] }): boolean {
  return hosts?.includes(host) ?? true;
}

/** The plugin with only the parts that `keep` accepts. */
export function withParts(plugin: Plugin, keep: (part: Part) => boolean): Plugin {
  const lists = PART_KINDS.map((kind) => [`${kind}s`, (plugin[`${kind}s`] as Part[]).filter(keep)]);
  return { ...plugin, ...Object.fromEntries(lists) };
}
