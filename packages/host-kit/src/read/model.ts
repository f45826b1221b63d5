import type { BoxFile, BoxName, Diagnostic, HostName, Json, JsonObject } from "@hostpack/core";
import type { MarkdownFile } from "@hostpack/text";

/** A plugin's files, from a folder on disk or from a box planned in memory. */
export interface PluginFiles {
  /** The folder's name, which names a plugin that has no manifest. */
  name: string;
  /** Files reached through a followed link are here too, under the link's path. */
  files: readonly BoxFile[];
  links?: readonly FoundLink[];
  /** Folders that exist but were not read, such as `node_modules`. */
  unread?: readonly string[];
  /** Its marketplace entry, which Claude Code reads like a manifest. `file` is relative to the plugin's folder. */
  entry?: FoundJson<JsonObject>;
}

export interface FoundLink {
  path: string;
  /** As written in the link. */
  target: string;
  /** Only the first two are followed. `marketplace` is outside the plugin but inside its marketplace. */
  leads: "inside" | "marketplace" | "outside" | "nowhere" | "loop";
}

export type JsonPath = readonly (string | number)[];

export interface Found {
  /** Relative to the plugin's folder, with forward slashes. */
  file: string;
  /** Why the host does not load it: a clause that follows "because". Set only in `HostView.dropped`. */
  dropped?: string;
}

/** A value in a JSON file; `path` is empty for the whole file. */
export interface FoundJson<Value = Json> extends Found {
  path: JsonPath;
  value: Value;
}

/** A skill, agent, command, output style or rule. */
export interface FoundMarkdown extends Found, MarkdownFile {
  /** As the host calls it, without the plugin's prefix. Folders are joined with `:`. */
  name: string;
  /** As the host reads it. `frontmatter` is as the author meant it, which may be more. */
  description?: string;
  /** Why the host cannot read the frontmatter: a clause. */
  unreadable?: string;
}

export interface FoundSkill extends FoundMarkdown {
  /** Holds the skill's side files; `.` for a skill at the plugin's root. */
  folder: string;
  /** Whether this host lets the model pick it unasked. */
  modelInvocable: boolean;
  /** It lies deeper than this host looks. */
  tooDeep?: true;
}

/** One handler; `value` is the handler as written. */
export interface FoundHook extends FoundJson<JsonObject> {
  /** As spelled in the file. */
  event: string;
  matcher?: string;
  /** `command`, `http`, `prompt`, `agent`, `mcp_tool`, or whatever else the file says. */
  type: string;
  /** A shell line, or a program when `args` is there. */
  command?: string;
  args?: string[];
  /** The scripts of hostpack's launcher, when the file starts the hook through them. `command` is then what they run. */
  launcher?: string[];
}

/** An MCP server, language server or monitor; `value` is its entry as written. */
export interface FoundProcess extends FoundJson<JsonObject> {
  name: string;
  command?: string;
  args: string[];
}

export interface FoundServer extends FoundProcess {
  /** Set for a remote server. */
  url?: string;
}

export interface FoundBin extends Found {
  name: string;
}

export interface FoundParts {
  skills: FoundSkill[];
  agents: FoundMarkdown[];
  commands: FoundMarkdown[];
  hooks: FoundHook[];
  servers: FoundServer[];
  bins: FoundBin[];
  languageServers: FoundProcess[];
  monitors: FoundProcess[];
  outputStyles: FoundMarkdown[];
  rules: FoundMarkdown[];
}

/** What one host loads from a plugin's files.  */
export interface HostView extends FoundParts {
  host: HostName;
  /** The layout in which this host reads the files. */
  layout: BoxName;
  name: string;
  version?: string;
  description?: string;
  manifest?: FoundJson<JsonObject>;
  /** Parts that were meant for this host and that it skips, each with its reason. */
  dropped: FoundParts;
  /** Each hooks file or inline hooks value that the host opens, as written. */
  hookSources: FoundJson[];
  /** Likewise for MCP servers. */
  serverSources: FoundJson[];
  /** Files that the host opens and that cannot be read at all. */
  problems: Diagnostic[];
}

/** One entry of a marketplace's catalogue. */
export interface CatalogueEntry extends FoundJson<JsonObject> {
  name: string;
  /** The source as written, when it is a path and not a remote. */
  source?: string;
  /** That path from the marketplace's root, normalised; absent when it leads outside. */
  folder?: string;
}

export interface Catalogue extends FoundJson<JsonObject> {
  /** The hosts that pick this catalogue, among those that the marketplace has. */
  hosts: HostName[];
  entries: CatalogueEntry[];
}
