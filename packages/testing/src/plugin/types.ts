import type {
  BoxName,
  ContentBlock,
  EVENT_RESULTS,
  EventName,
  HookEvent,
  JsonObject,
  Schema,
  SchemaInput,
  SchemaOutput,
  ToolKind,
  TranscriptEntry,
} from "@hostpack/core";
import type { HookReading } from "@hostpack/host-kit/testing";

export interface HookLike {
  readonly kind: "hook";
  readonly event: string;
}

/** A hook that sees every call of its event. */
export interface AnyHookOn<Event extends EventName> extends HookLike {
  readonly event: Event;
  run(event: HookEvent<Event>): unknown;
}

export interface ToolLike {
  readonly kind: "tool";
  readonly input?: unknown;
  readonly output?: unknown;
}

interface CallsByKind {
  shell: { command: string };
  /** With `oldText`, an edit that replaces it by `content`. Without, a new file. */
  edit: { path: string; content?: string; oldText?: string };
  read: { path: string };
  /** Without `path` it searches the whole of `cwd`. */
  search: { pattern: string; path?: string; glob?: string };
  web: { url: string } | { query: string };
  skill: { skill: string };
  agent: { agent: string; prompt?: string };
  /** One of the plugin's own tools, or a tool of the server that `server` names. */
  mcp: { tool: ToolLike | string; server?: string };
  other: { name: string };
}

/**
 * A call of the model. Paths may be relative to the project. `input` adds fields in the host's own spelling, and
 * `{ name, input }` with no `kind` is a call wholly in the host's words.
 * @example const call: SampleCall = { kind: "edit", path: ".env", content: "KEY=1" };
 */
export type SampleCall<Kind extends ToolKind = ToolKind> =
  | { [K in Kind]: { kind: K; input?: Record<string, unknown> } & CallsByKind[K] }[Kind]
  | { kind?: undefined; name: string; input: Record<string, unknown> };

interface SampleCommon {
  sessionId?: string;
  /** Relative to the project. */
  cwd?: string;
  /** Makes it an event inside a subagent. */
  agent?: { id?: string; type: string };
  /** What `context.transcript()` finds. Default: the `transcript` that `testPlugin` was given. */
  transcript?: readonly TranscriptEntry[];
  /** Fields to add to the host's payload, or to replace in it. */
  raw?: Record<string, unknown>;
}

type Received<Hook> = Hook extends { run(event: infer Event, ...rest: never): unknown } ? Event : never;

type Sample<Event> = SampleCommon &
  Partial<Omit<Event, keyof SampleCommon | "event" | "tool">> &
  (Event extends { tool: { kind: infer Kind extends ToolKind } } ? { tool: SampleCall<Kind> } : unknown);

/**
 * The event to fire at a hook: what its `run` receives, with a default for everything but `tool`.
 * @example const push: SampleEvent<typeof guard> = { tool: { kind: "shell", command: "git push" } };
 */
export type SampleEvent<Hook = string> = Hook extends string
  ? SampleCommon & { tool?: SampleCall; [field: string]: unknown }
  : Sample<Received<Hook>>;

/** An event may be left out when it needs nothing. */
export type FireArguments<Hook> = [Hook] extends [
  { event: "PreToolUse" | "PermissionRequest" | `PostToolUse${string}` },
]
  ? [event: SampleEvent<Hook>, options?: FireOptions]
  : [event?: SampleEvent<Hook>, options?: FireOptions];

/**
 * How `fire` takes a hook that fails.
 * @example await plugin.fire(guard, event, { allowFailure: true });
 */
export interface FireOptions {
  /**
   * Return what the host does about a crash, a timeout or too long a context. By default `fire` throws, because a broken guard denies and
   * would look like one that works.
   */
  allowFailure?: boolean;
}

type ResultKeys<Hook> = Hook extends { event: infer Event extends EventName }
  ? (typeof EVENT_RESULTS)[Event][number]
  : keyof HookReading;

/**
 * What the host makes of a hook's reply. Only the results are enumerable, so no opinion equals `{}`.
 * @example assert.deepEqual(await plugin.fire(guard, push), { deny: "No forced commands." });
 */
export type HookOutcome<Hook = string> = Pick<HookReading, ResultKeys<Hook> | "failure"> & {
  /** False when the call is not one that the hook asks for. */
  readonly called: boolean;
  /** What the host sent. */
  readonly payload: Record<string, unknown>;
  readonly stdout: string;
  readonly stderr: string;
};

type InputOf<Tool> = Tool extends { input?: infer Input extends Schema | undefined }
  ? [NonNullable<Input>] extends [never]
    ? Record<string, never>
    : SchemaInput<NonNullable<Input>>
  : Record<string, unknown>;

type OutputOf<Tool> = Tool extends { output?: infer Output extends Schema | undefined }
  ? [NonNullable<Output>] extends [never]
    ? undefined
    : SchemaOutput<NonNullable<Output>>
  : unknown;

/** The input may be left out when every field has a default. */
export type CallArguments<Tool> =
  Record<string, never> extends InputOf<Tool>
    ? [input?: InputOf<Tool>, options?: CallOptions]
    : [input: InputOf<Tool>, options?: CallOptions];

/**
 * How long `call` waits, and what it accepts.
 * @example await plugin.call(crawl, { url }, { signal: AbortSignal.timeout(100) });
 */
export interface CallOptions {
  /** The session that calls. Default: that of `fire`. */
  sessionId?: string;
  /** Cancels the call, as a host would. */
  signal?: AbortSignal;
  /** In milliseconds. Default 60,000. */
  timeout?: number;
  /** Return a result that is longer than the host passes on. By default that throws. */
  allowCut?: boolean;
  /** The user's answer to each of the tool's questions, in order. Without this option, nobody can be asked. */
  answers?: readonly Answer[];
}

/**
 * What the user does with a question: a word for `confirm`, or a form's values for `ask`. The last two words also
 * refuse or close a form.
 * @example await plugin.call(deploy, {}, { answers: [{ branch: "main" }, "yes"] });
 */
export type Answer =
  Readonly<Record<string, string | number | boolean | readonly string[]>> | "yes" | "no" | "unavailable";

/**
 * A resource's content, both as text and as bytes.
 * @example const { text } = await plugin.read("runbooks://deploy");
 */
export interface ResourceOutcome {
  text: string;
  bytes: Uint8Array;
  mimeType?: string;
}

/**
 * A tool's answer.
 * @example const { text, output } = await plugin.call(stamp, { label: "lab" });
 */
export interface ToolOutcome<Tool = string> {
  /** Its text blocks, joined. */
  text: string;
  /** The value of a tool that has an `output` schema. */
  output: OutputOf<Tool>;
  content: ContentBlock[];
  progress: { progress: number; total?: number; message?: string }[];
  /** The text of each question that took one of `answers`. */
  readonly questions: string[];
}

/**
 * A tool as the server lists it.
 * @example const names = (await plugin.listTools()).map(({ name }) => name);
 */
export interface ListedTool {
  name: string;
  title?: string;
  description?: string;
  inputSchema: JsonObject;
  outputSchema?: JsonObject;
  annotations?: JsonObject;
}

/**
 * Which plugin `testPlugin` builds, and what its user has.
 * @example await testPlugin("codex", { settings: { limit: 2 }, files: { "src/a.ts": "" } });
 */
export interface TestPluginOptions {
  /** Default: the nearest folder with `hostpack.config.ts` above the test. */
  dir?: string | URL;
  /** Needed when `dir` is a marketplace of several. */
  plugin?: string;
  /** For a host that reads more than one. The default is the host's own. */
  box?: BoxName;
  settings?: Record<string, string | number | boolean | readonly string[]>;
  /** Written into the project first, by relative path. */
  files?: Record<string, string | Uint8Array>;
  /** The value that each state starts from, by its name. */
  state?: Record<string, unknown>;
  /** The conversation so far, which is written in the host's own format for `context.transcript()`. */
  transcript?: readonly TranscriptEntry[];
  /** The user's variables. Only `PATH` is inherited. */
  env?: Record<string, string>;
}
