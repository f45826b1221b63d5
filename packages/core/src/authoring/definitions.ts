import type { HookContext, ResourceContext, ToolContext } from "../context";
import type { JsonObject } from "../files";
import type { ToolKind } from "../hooks/tool-call";
import type { BoxName, HostName, ImportedHost } from "../names";
import type { Content } from "./content";
import type { Reference } from "./references";
import type { TextLike } from "./text";

export type MaybePromise<T> = T | Promise<T>;

export interface Scoped {
  /** The hosts that get this part. Default: all of them. */
  hosts?: readonly HostName[];
}

/**
 * Tools of an MCP server that is not this plugin's own: all of them, or the one named.
 * @example tools: [{ server: "github", tool: "merge_pull_request" }]
 */
export interface McpSelector {
  readonly server: string;
  readonly tool?: string;
}

/**
 * Picks tools: a kind, one of the plugin's own tools, or another server's.
 * @example const tools: ToolSelector[] = ["shell", stamp, { server: "github" }];
 */
export type ToolSelector = ToolKind | { readonly kind: "tool" } | Reference<"tool"> | McpSelector;

/**
 * A part's text, or a function that gives it for each box.
 * @example body: ({ box }) => (box === "codex" ? short : long)
 */
export type Body = TextLike | ((target: { box: BoxName }) => MaybePromise<TextLike>);

export interface SkillDefinition extends Scoped {
  /** What the skill does and when to use it. The model picks skills by this. */
  description: string;
  /** More on when to use it; shown after the description. */
  whenToUse?: string;
  /** Leave it out to take the text from `SKILL.md` or `SKILL.md.hbs` in the same folder. */
  body?: Body;
  /** Who may start it. Default: `"both"`. */
  invocation?: "model" | "user" | "both";
  /** The names of its arguments, in order, for `md.argument`. */
  arguments?: readonly string[];
  /** Tools that need no permission prompt while the skill is in use. */
  allowedTools?: readonly ToolSelector[];
  /** Prompts for `hostpack eval`. They ship in no box. */
  evals?: SkillEvals;
}

export interface SkillEvals {
  /** What a user might say, on which the model should load the skill. */
  shouldFire?: readonly string[];
  /** Similar prompts, on which the model should not load the skill. */
  shouldNotFire?: readonly string[];
}

export interface AgentDefinition extends Scoped {
  /** When the model should hand work to this agent. */
  description: string;
  /** The agent's system prompt. Leave it out to take it from a Markdown file of the same name. */
  body?: Body;
  /** The only tools that it may use. Default: all. */
  tools?: readonly ToolSelector[];
}

export interface CommandDefinition extends Scoped {
  /** Shown to the user beside the command's name. */
  description: string;
  /** The prompt. Leave it out to take it from a Markdown file of the same name. */
  body?: Body;
  /** The names of its arguments, in order, for `md.argument`. */
  arguments?: readonly string[];
}

/** The part of a Standard Schema, such as Zod's or Valibot's, that carries its types. */
export interface Schema<Input = unknown, Output = Input> {
  readonly "~standard": { readonly types?: { readonly input: Input; readonly output: Output } | undefined };
}

export type SchemaInput<S extends Schema> = NonNullable<S["~standard"]["types"]>["input"];
export type SchemaOutput<S extends Schema> = NonNullable<S["~standard"]["types"]>["output"];

type Literals = "" | 0 | boolean | [] | readonly Literals[] | { readonly [key: string]: Literals };

/**
 * TypeScript reads a `run` without parameters before it knows `Output`, and would widen `"on"` to `string`. Until
 * then this stands for `Literals`, which prevents that; afterwards it is `never`.
 */
type KeepLiterals<Output> = [Output] extends [never] ? Literals : never;

export type Effect = "read-only" | "write" | "destructive";

export interface ToolDefinition<Input extends Schema | undefined, Output extends Schema | undefined> extends Scoped {
  /** What the tool does and when to call it. */
  description: string;
  /** A name for people. */
  title?: string;
  /** A Standard Schema for an object, or a union of objects. Calls are checked against it before `run`. */
  input?: Input;
  /** A Standard Schema for what `run` returns. Without one, `run` returns text or `content(...)`. */
  output?: Output;
  /** What a call can do. Hosts decide from this whether to ask the user first. */
  effect: Effect;
  /** Whether it reaches beyond the user's machine and data. Default: true. */
  openWorld?: boolean;
  /** Whether a second identical call changes nothing more. */
  idempotent?: boolean;
  /** Declares that the tool is of no use without `context.projectDir`; the build reports hosts that give none. */
  needs?: readonly "projectDir"[];
  run(
    input: Input extends Schema ? SchemaOutput<Input> : Record<string, never>,
    context: ToolContext,
  ): MaybePromise<NoInfer<Output extends Schema ? SchemaInput<Output> : TextLike | Content> | KeepLiterals<Output>>;
}

type VariablesOf<Uri extends string> = Uri extends `${string}{${infer Variable}}${infer Rest}`
  ? (Variable extends `+${infer Name}` ? Name : Variable) | VariablesOf<Rest>
  : never;

export interface ResourceDefinition<Uri extends string> extends Scoped {
  /** What it holds, and when to read it. */
  description: string;
  /** A name for people. */
  title?: string;
  /** With `{name}` in it, it is a template. `{+name}` may also hold slashes, and must be the last variable. */
  uri: Uri;
  mimeType?: string;
  /** Gives text or bytes, or `undefined` when there is no such resource. The values are decoded, and can be anything. */
  read(
    values: Record<string extends Uri ? string : VariablesOf<Uri>, string>,
    context: ResourceContext,
  ): MaybePromise<TextLike | Uint8Array | undefined>;
}

export interface HookOptions extends Scoped {
  /** Seconds that the hook may take. Default: 30. */
  timeout?: number;
}

export interface RunHook<Event, Result> {
  /** Run inside the plugin's server where the host can, so that no process starts. */
  resident?: boolean;
  // biome-ignore lint/suspicious/noConfusingVoidType: a function with no return statement gives void
  run(event: Event, context: HookContext): MaybePromise<Result | undefined | void>;
  command?: never;
  speaks?: never;
}

export type CommandHook = {
  /** A shell command that starts an existing script. `${PLUGIN_ROOT}` is the plugin's folder. */
  command: string;
  run?: never;
  resident?: never;
  results?: never;
} & (
  | {
      /** The script reads and writes this host's format, in every host. */
      speaks: "claude";
    }
  | {
      /** Without `speaks` the script gets each host's own payload, so it must name them. */
      hosts: readonly HostName[];
      speaks?: never;
    }
);

/**
 * Somebody else's MCP server. `${PLUGIN_ROOT}` in `command`, `args` or `env` is the plugin's folder.
 * @example const docs: McpServer = { url: "https://example.com/mcp", bearerTokenEnv: "DOCS_TOKEN" };
 */
export type McpServer = Scoped &
  (
    | {
        command: string;
        args?: readonly string[];
        /** Literal values. They ship in the box, so never a secret. */
        env?: Readonly<Record<string, string>>;
        /** Names of the user's environment variables that the server needs. */
        passEnv?: readonly string[];
        /** It starts in the project in every host. Without this, some hosts start it in the plugin's folder. */
        cwd?: "project";
        url?: never;
      }
    | {
        url: string;
        /** Default: `"http"`, which is streamable HTTP. */
        transport?: "http" | "sse";
        /** Literal values. They ship in the box, so never a secret. */
        headers?: Readonly<Record<string, string>>;
        /** The name of the user's environment variable that holds a bearer token. */
        bearerTokenEnv?: string;
        command?: never;
      }
  );

export interface CheckOptions {
  /** Codes of warnings and notes to switch off. */
  ignore?: readonly string[];
  /** The most characters that the plugin may keep in the model's context, in any host. */
  budget?: number;
}

export interface PluginDefinition {
  /** Lower-case letters, digits and hyphens. Hosts put it before the name of each part. */
  name: string;
  description: string;
  displayName?: string;
  /** The path of a square PNG or JPEG. */
  icon?: string;
  /** Names of boxes, and imported hosts. Default: `["claude", "codex", "agent-plugins"]`, in later releases too. */
  boxes?: readonly (BoxName | ImportedHost)[];
  server?: {
    /** Default: the plugin's name. */
    name?: string;
    /** What the tools are for. Codex's model sees only this at first. Default: made from the tools' names. */
    instructions?: string;
    /** Where you will host the tools over HTTP. The build then writes `dist/remote/` too. */
    url?: string;
  };
  /** Other people's MCP servers, by name. */
  mcpServers?: Readonly<Record<string, McpServer>>;
  /** Extra entries for the Agent Plugins manifest, by reverse-domain namespace. */
  extensions?: Readonly<Record<string, JsonObject>>;
  /**
   * Other source trees whose parts this plugin takes: npm packages, or paths that start with `./` or `../`.
   * @example use: ["@acme/guards", { from: "../kit", except: ["hooks/audit"] }]
   */
  use?: readonly (string | { from: string; except?: readonly string[] })[];
  /** Files that look like secrets and that every user may have, such as a test key, by their paths from this folder. */
  allowSecrets?: readonly string[];
  /** The plain Markdown parts use Claude Code's variables and names, which the build translates for the other boxes. */
  markdownSpeaks?: "claude";
  /** What a guard does on a machine without Node 20. `"warn"` lets calls through. Both tell the user. Default: `"deny"`. */
  whenNodeIsMissing?: "deny" | "warn";
  check?: CheckOptions;
}

/**
 * Who made a plugin or keeps a marketplace.
 * @example const owner: Person = { name: "Example Org", url: "https://example.com" };
 */
export interface Person {
  name: string;
  email?: string;
  url?: string;
}

export interface MarketplaceDefinition {
  name: string;
  owner: string | Person;
  description?: string;
  /** Globs for the plugins' folders, such as `"plugins/*"`. */
  plugins: readonly string[];
  check?: CheckOptions;
}
