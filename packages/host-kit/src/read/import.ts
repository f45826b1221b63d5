import {
  type BoxFile,
  type Diagnostic,
  type HostName,
  isObject,
  type Json,
  type JsonObject,
  type McpServer,
} from "@hostpack/core";
import type { OptionSchema } from "../block-schema";
import { fitsSchema } from "../block-schema";
import type { FoundHook, FoundMarkdown, FoundServer, HostView, PluginFiles } from "./model";
import type { FileTree } from "./tree";
import { asObject, asText, asTexts } from "./values";

export type ProseKind = "skill" | "agent" | "command";

/** A skill, agent or command on its way into a source tree. */
export interface Prose {
  kind: ProseKind;
  /** The name that its path in the source tree gives it. */
  name: string;
  frontmatter: JsonObject;
  /** How this box's host read it, when the original has this layout. */
  original?: FoundMarkdown;
  /** It was written for this box's host, in that host's older layout. */
  isOlder?: boolean;
  /** The names of the plugin's skills. */
  skills: ReadonlySet<string>;
}

/** What one box needs in order to take a part. */
export interface Fit {
  /** For the block of the box's host. */
  block?: JsonObject;
  /** Keys of the frontmatter to set, or with `undefined` to remove. */
  frontmatter?: JsonObject;
  /** What users of this box will see changed, a clause each. */
  changes?: string[];
  /** Why the box cannot be built from the source file: a clause. */
  unfit?: string;
}

export interface TypedServer {
  server: McpServer;
  /** Keys that only this layout has. */
  rest: JsonObject;
  /** Why it would not work in another box: a clause. */
  bound?: string;
}

/** A host's folder in a project, which holds parts and is no plugin. */
export interface ProjectLayout {
  folder: string;
  /** The entries of that folder that hold parts. */
  parts: readonly string[];
  /** Matches the entries that are never read, even if a part names them. */
  personal: RegExp;
  /** Files in the project itself that hold parts. */
  beside: readonly string[];
  /** Files in the project itself that speak of that project only. */
  instructions: readonly string[];
  /** The same files as a plugin with no manifest. Paths are from `folder`, apart from those in `beside`. */
  asPlugin(files: readonly BoxFile[], diagnostics: Diagnostic[]): BoxFile[];
}

/** What `import` knows of one layout: how to turn it into a source tree, and what it needs from the others. */
export interface LayoutImporter {
  /** One reading for each host that the layout is made for; the first is the box's owner's. */
  read(files: PluginFiles): HostView[];
  /** For a host whose users do not write its box's layout: their files in that layout, or nothing if they are not for it. */
  adopt?(files: PluginFiles, diagnostics: Diagnostic[]): PluginFiles | undefined;
  /** What its host read before this layout. That has the folders of the layout that needs no manifest. */
  older?: {
    manifests: readonly string[];
    /** Whether a manifest in this layout's own place is meant for this layout. */
    isCurrent(tree: FileTree): boolean;
    /** The hooks file, if no other host reads its format. */
    ownHooks(tree: FileTree, manifest: JsonObject): BoxFile | undefined;
  };
  /** Respells this layout's own variables for the plugin's root and data folder as a source tree has them. */
  withNeutralVariables?(text: string): string;
  /** Paths that mean something in this layout, and so must not go into the other boxes. */
  ownPaths: RegExp;
  /** Where its host finds a part that the build only copies. A skill's is its folder. */
  partPath(kind: ProseKind, name: string): string;
  fit(prose: Prose): Fit;
  project?: ProjectLayout;
  /** The frontmatter that makes a rule's text a rule of a source tree, or why there is none: a clause. */
  rule?(found: FoundMarkdown): JsonObject | string;
  /** Where its host finds a rule that the build only copies, and what the manifest must say. Default: where it was. */
  rulePlace?(file: string): { path: string; manifest?: JsonObject };
  /** A `name` in its host's block names a skill's folder too. */
  renamesFolder?: boolean;
  /** Matches the names of tools that only this layout's host has. */
  toolWords?: RegExp;

  /** Splits what is left of a manifest into options for `definePlugin` and JSON for `native/`. */
  manifest(fields: JsonObject, entries: readonly JsonObject[]): { options: JsonObject; rest: JsonObject };

  /** The file that holds a host's hooks, and what the manifest must say for it to be read. */
  hooksFile(host: HostName): { path: string; manifest?: JsonObject };
  /** Whether `defineHook({ command })` can stand for this host's hooks. */
  typesHook(host: HostName, hook: FoundHook): boolean;
  /** For a host with `planScript`: options for `defineHook` that run the hook in other hosts, or why none can, as a clause. */
  asScript?(hook: FoundHook): JsonObject | string;

  serversFile: { path: string; head?: JsonObject };
  /** Undefined for an entry that has no typed form. `has` tells whether a path is in the plugin. */
  server(found: FoundServer, has: (path: string) => boolean): TypedServer | undefined;
  /** Why a server from another layout would fail in this box: a clause. */
  serverFault(server: McpServer): string | undefined;
}

/** Splits `fields` into those that a host's block takes and the rest. */
export function splitBlock(
  schema: OptionSchema | undefined,
  fields: JsonObject,
): [block: JsonObject, rest: JsonObject] {
  const fits = ([key, value]: [string, unknown]): boolean => fitsSchema(schema, { [key]: value });
  const entries = Object.entries(fields).filter(([, value]) => value !== undefined);
  return [Object.fromEntries(entries.filter(fits)), Object.fromEntries(entries.filter((entry) => !fits(entry)))];
}

/** The object without its undefined values and empty objects; undefined when nothing is left. */
export function pruned(object: JsonObject): JsonObject | undefined {
  const isEmpty = (value: Json | undefined): boolean =>
    value === undefined || (isObject(value) && Object.keys(value).length === 0);
  const entries = Object.entries(object).filter(([, value]) => !isEmpty(value));
  return entries.length ? Object.fromEntries(entries) : undefined;
}

export function without(object: JsonObject, keys: readonly string[]): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
}

/** A rule's patterns, from a list or from one text. A comma between braces belongs to its pattern. */
export function patternList(given: Json | undefined): string[] {
  return asTexts(given).flatMap((list) => list.split(/\s*,\s*(?![^{]*\})/).filter(Boolean));
}

/** Up to 64 lower-case letters, digits and single hyphens; empty when the text has no Latin letter or digit. */
export function slug(text: string): string {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return plain
    .replace(/[^a-z\d]+/g, "-")
    .replace(/^-/, "")
    .slice(0, 64)
    .replace(/-$/, "");
}

/** A server's entry with the keys that all layouts spell alike; undefined when it has neither a command nor a URL. */
export function commonServer(entry: JsonObject, respell: (text: string) => string): TypedServer | undefined {
  const { type, command, args, env, url, headers, ...rest } = entry;
  const mapped = (value: Json | undefined): Json | undefined => (typeof value === "string" ? respell(value) : value);
  if (typeof command === "string" && (type ?? "stdio") === "stdio") {
    const variables = asObject(env) && Object.entries(env as JsonObject).map(([key, value]) => [key, mapped(value)]);
    const server = {
      command: respell(command),
      args: Array.isArray(args) ? args.map(mapped) : args,
      env: variables ? Object.fromEntries(variables) : env,
    };
    return { server: server as McpServer, rest };
  }
  if (typeof url !== "string" || !/^(|http|streamable-http|sse)$/.test(asText(type) ?? "")) return undefined;
  return { server: { url, transport: type === "sse" ? "sse" : undefined, headers } as McpServer, rest };
}

/** For a server that starts in the plugin's root: writes a word that is one of the plugin's files from that root. */
export function fromPluginRoot(word: string, has: (path: string) => boolean): string {
  const path = word.replace(/^\.\//, "");
  if (word === "." || word === "./") return "${PLUGIN_ROOT}";
  return /[./]/.test(word) && has(path) ? `\${PLUGIN_ROOT}/${path}` : word;
}
