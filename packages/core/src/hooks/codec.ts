import type { JsonObject } from "../files";
import type { HostName } from "../names";
import type { BoxFacts, HostSettings } from "../running";
import type { Caller } from "../state";
import type { CommonEventFields } from "./events";
import type { ReadField } from "./fields";
import type { CheckedResult, Decision, ResultKey } from "./results";
import type { ToolCall, ToolKind } from "./tool-call";

export type Environment = Record<string, string | undefined>;
export type Payload = Record<string, unknown>;

/** What holds for every hook behind one entry in a host. */
interface EventFacts extends BoxFacts {
  event: string;
  /** The result keys that the event takes. */
  results: readonly string[];
  /** The results that the host drops or treats as something else, on these kinds of call or on all. */
  gaps?: { result: ResultKey; kinds?: readonly ToolKind[]; detail: string }[];
  maxContextLength?: number;
  startsProcesses?: boolean;
  /** The author's code imports a module through which it could reach stdout behind the runtime's back. */
  reachesFiles?: boolean;
}

export interface OwnHookFacts {
  hook: string;
  /** The decision that a failure turns into; absent when failures are ignored. */
  onFailure?: Decision;
  timeoutSeconds: number;
  repeat?: boolean;
  background?: boolean;
  /** The author's `results`. Any other result is a failure. */
  declared?: readonly string[];
  /** It may change the input or the output, so it runs before the others. */
  changes?: boolean;
  /** The file that reads each of these fields for it, from the plugin's root. */
  readers?: Partial<Record<ReadField, string>>;
  /** With `mcpPattern`, the calls that the hook wants. Absent: all of them. */
  kinds?: ToolKind[];
  mcpPattern?: string;
  /** The host starts this bundle only for calls that its matcher selects, so a tool that the codec does not know is one of them. */
  hasMatcher?: boolean;
  /** The server and tool behind each host-side name that the build knows, since hosts respell both. */
  mcpTools?: Record<string, [server: string, tool: string]>;
}

/** What the build tells a hook bundle about itself. */
export interface HookEntryFacts extends EventFacts {
  /** In the order of their names. */
  hooks: OwnHookFacts[];
}

/** What a codec is told about one hook. */
export interface HookFacts extends EventFacts, OwnHookFacts {}

export interface DecodedEvent extends CommonEventFields {
  event: string;
  tool?: ToolCall;
  continued?: boolean;
  [field: string]: unknown;
}

/** What a hook process hands back to its host. */
export interface HookReply {
  stdout: string;
  stderr: string;
  exitCode: number;
  /** The author's code gave no valid answer. */
  failed?: boolean;
}

/** One host's hook dialect. It ships inside every hook bundle, so it stays small and has no dependencies. */
export interface HookCodec {
  host: HostName;
  /** Throws on a payload that it cannot read; `undefined` means that the event is not this hook's business. */
  decode(facts: HookFacts, payload: Payload): DecodedEvent | undefined;
  /** The payload with another input for its tool, for the hooks after a rewrite. Default: it replaces `tool_input`. */
  withToolInput?(payload: Payload, input: Payload): Payload;
  /** From several hooks, `rewrite` can come with `ask` or `allow`. `decoded` is absent when the payload could not be read. */
  encode(event: string, result: CheckedResult, decoded?: DecodedEvent): JsonObject | string | undefined;
  /** For a PreToolUse denial: the text with which to exit 2 as well, which holds whatever else is on stdout. */
  denialText?(result: CheckedResult, facts: HookFacts, decoded?: DecodedEvent): string | undefined;
  /** Whether the codec is sure what kind of call this is. Without it, every call of the kind `other` is in doubt. */
  knows?(tool: ToolCall, event: string): boolean;
  projectDir(environment: Environment): string | undefined;
  dataDir(environment: Environment): string | undefined;
  settings?: HostSettings;
  /** The host lets a call through when a hook outlives its timeout, so the hook must end itself. */
  timeoutFailsOpen?: boolean;
  /** The host starts hooks in the plugin's root, where a relative path would land inside the box. */
  startsInPluginRoot?: boolean;
}

/** What one host gives an MCP server. It ships inside the server. */
export interface ServerHost {
  host: HostName;
  /** The `clientInfo.name` that this host sends. */
  client: string;
  projectDir(environment: Environment, meta: Payload): string | undefined;
  /** Whose session a tool's call is from, for session state. */
  caller?(environment: Environment, meta: Payload): Caller;
  dataDir(environment: Environment, pluginRoot: string): string | undefined;
  settings?: HostSettings;
  /** Added to the server's capabilities for this host. */
  capabilities?: JsonObject;
  /** True when this host, started with that environment, has kept the user's variables from the server. */
  withholdsEnvironment?(environment: Environment): boolean;
}

/** What the build tells the server about itself. */
export interface ServerFacts extends BoxFacts {
  server: string;
  version: string;
  /** The host to assume when the client's name is not known. */
  defaultHost?: HostName;
  /** The tools' bundle, relative to the server's folder. */
  toolsFile: string;
  /** Tools whose `output` is not an object, and is sent as `{ result }`. */
  wrappedOutputs: string[];
  /** The most characters of a result that reach the model whole, by host. */
  maxResultLengths?: Record<string, number | undefined>;
  startsProcesses?: boolean;
  /** A tool may ask its user, and `questions.cjs` is beside the server. */
  asks?: boolean;
  /** Each resident hook's bundle, relative to the plugin's root. */
  resident?: Record<string, { file: string; timeoutSeconds: number }>;
}

/** The unlisted tool through which a host calls resident hooks. No author's tool can have this name. */
export const RESIDENT_TOOL = "_hostpack_hook";
