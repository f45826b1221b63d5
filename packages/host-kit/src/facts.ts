import type { JsonObject, PartKind, ReadField, Support, Tool, ToolKind } from "@hostpack/core";
import type { OptionSchema } from "./block-schema";
import type { HookSupportTable } from "./hook-support";
import type { MarkdownDialect } from "./translate/dialect";

export type BlockKind = PartKind | "plugin" | "mcpServer";

export interface InstallTarget {
  /** The marketplace's folder or git URL. */
  source: string;
  /** The marketplace's name. */
  marketplace: string;
  plugin: string;
  /** The box's own folder, for a host that has no marketplaces. For a release on a git server, it is in a clone. */
  folder: string;
  /** For a box with `ownBranch` that is released on a git server: the branch whose root is the box. `source` is then a whole URL. */
  branch?: string;
}

export type MajorVersion = Pick<HostFacts, "testedVersion" | "installCommands" | "updateCommands" | "installByHand">;

/** What a script's options for its own host mean in another. */
export interface ScriptPlan {
  /** The kinds of call that its matcher can select. Absent: all. */
  kinds?: ToolKind[];
  background: boolean;
  readsTranscript: boolean;
  /** How it works otherwise than at home, as a clause. */
  differs?: string;
}

/** What is true of a host, whichever box it reads. */
export interface HostFacts {
  /** Its name as people write it, for messages. */
  title: string;
  /** The program's name on PATH. */
  command: string;
  /** The version in which these facts were observed. */
  testedVersion: string;
  /** For a host that no test can start: a clause that says what is tested in its place. The build and the grid repeat it. */
  notRun?: string;
  /** Later major versions that read the same box, and have commands of their own. */
  laterMajors?: readonly MajorVersion[];
  /** Its own program runs the code in its box. */
  needsNoNode?: boolean;
  /** The oldest version that runs a box whole, and what goes wrong in older ones, as a sentence. */
  oldest?: { version: string; before: string };
  /** What a user runs to install a plugin, as argument lists without the program's name. */
  installCommands(target: InstallTarget): string[][];
  /** Likewise, to get a newer release. */
  updateCommands?(target: InstallTarget): string[][];
  /** Set when the host keeps only one plugin from each git repository. */
  onePluginPerSource?: boolean;
  /** Whether it can install from this whole git URL. Where it cannot, users install from a clone. Default: from any. */
  takesGitUrl?(url: string): boolean;
  /** In a host with no command that installs a plugin: what a user does instead, as a sentence without its full stop. */
  installByHand?(target: InstallTarget): string;
  /** What a user does to switch a plugin off, as an order: "run `acme disable kit`". */
  switchOff?(plugin: string): string;
  /** Where users approve hooks, in a host that wants that after every install and update. */
  approveHooksWith?: string;
  /** Whether this plugin name is reserved for the host's maker. */
  reservesName?(plugin: string): boolean;
  /** What the host itself writes into an installed box. */
  ownFiles?: RegExp;

  /** The options that authors can give it on each kind of definition. */
  blocks?: Partial<Record<BlockKind, OptionSchema>>;
  /** What it fills in or runs in Markdown, and other hosts leave as text. It needs the `g` flag. */
  placeholders?: RegExp;
  /** The shell commands in a skill's text that it runs before the model reads the text, with their offsets. */
  inlineCommands?(text: string): { command: string; index: number; length?: number }[];
  /** For the host whose Markdown the build can translate for the others. */
  markdown?: MarkdownDialect;
  /** For a host with no commands: a clause that says what becomes of one, such as "it becomes a skill". */
  commandStandIn?: string;
  /** Whether the model cannot load a skill that only the user may start. */
  hidesUserSkills?: boolean;

  // The most characters of each text that reach the model whole. Left out where no cap is known.
  /** What one of the host's hook entries gives as context. */
  maxContextLength?(event: string): number | undefined;
  maxToolResultLength?: number;
  maxToolDescriptionLength?: number;
  maxInstructionsLength?: number;
  /** With its `whenToUse`. */
  maxSkillDescriptionLength?: number;

  hookSupport: HookSupportTable;
  /** The `FieldReaders` that its runtime module exports. Hooks get no `changes` or `transcript` without theirs. */
  fieldReaders?: readonly ReadField[];
  /** Events that no other host has. */
  ownEvents?: readonly string[];
  /** What a hook on one of its own events is told, as a noun phrase. */
  ownEventSees?: Readonly<Record<string, string>>;
  /** hostpack's name for an event, where the host's files spell it otherwise. */
  eventName?(written: string): string;
  /** For a hook's matcher: regular expressions for the whole names of its tools. */
  toolPatterns: Partial<Record<Exclude<ToolKind, "other">, readonly string[]>>;
  /** Whether a hook can run inside the plugin's server. Default: it runs as a process. */
  residentSupport?(event: string): Support;
  /** What must happen before any hook runs, as a sentence. */
  hookCondition?: string;
  /** Options in a hook's block that change nothing about when it runs. Hooks that differ in any other get separate entries. */
  cosmeticHookOptions?: readonly string[];
  /** Whether a hook's `if` narrows the calls that it is given. */
  readsHookFilter?: boolean;
  /** Lets a script say that it `speaks` this host's format. The runtime module must then export a `Bridge` as `bridge`. */
  planScript?(event: string, options: JsonObject): ScriptPlan;

  /** The name under which it offers a tool of one of the plugin's servers. */
  mcpToolName(plugin: string, server: string, tool: string): string;
  /** A regular expression for the names of a server's tools, whoever configured that server. */
  mcpPattern(server: string, tool?: string): string;
  maxToolNameLength?: number;
  /** Why it would drop or damage this tool. */
  toolProblems?(tool: Tool): { support: Support; option: string }[];
  /** For a host that takes a question even when nobody can answer: a variable with which the server asks none. */
  noQuestionsVariable?: string;
  /** Why no resource of a server reaches its model or its user, as a clause. */
  ignoresResources?: string;
  /** Whether it tells a tool the project's folder. */
  projectDirSupport: Support;
  /** Whether its server's `caller` knows the session, for session state. Default: it does not. */
  sessionSupport?: Support;
  /** For a `caller` that gives only a `callId`: the field of a PreToolUse payload that has the same id. */
  callIdField?: string;
  /** Whether a local server inherits all the host's environment variables. */
  serverInheritsEnvironment: boolean;
  /** Whether it runs the server with a `process.stdin` and `process.stdout` of its own, which have no pipes behind them. */
  replacesStdio?: boolean;
}
