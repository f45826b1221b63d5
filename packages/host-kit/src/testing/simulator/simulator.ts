import type { BoxName, Caller, Environment, JsonObject, Payload, Plugin, TranscriptEntry } from "@hostpack/core";

/** A call of the model in no host's words. Paths are absolute. */
export type NeutralCall = { input?: Payload } & (
  | { kind: "shell"; command: string }
  | { kind: "edit"; path: string; content: string; oldText?: string }
  | { kind: "read"; path: string }
  | { kind: "search"; pattern: string; path?: string; glob?: string }
  | { kind: "web"; url?: string; query?: string }
  | { kind: "skill"; skill: string }
  | { kind: "agent"; agent: string; prompt: string }
  /** `plugin` is absent for a server that the user configured. */
  | { kind: "mcp"; server: string; tool: string; plugin?: string }
  | { kind: "other"; name: string }
);

export interface NeutralEvent {
  event: string;
  sessionId: string;
  cwd: string;
  agent?: { id: string; type: string };
  tool?: NeutralCall;
  /** The event's other fields, as a hook's `run` would receive them. */
  fields: Payload;
  /** The user's conversation so far. */
  transcript: readonly TranscriptEntry[];
  /** The user's home folder. */
  home: string;
  /** The event's name in the hooks file, for a host whose payloads differ with it. */
  spelling?: string;
}

export interface Delivery {
  /** The key in the hooks file, where it differs from the neutral event. */
  event?: string;
  payload: Payload;
  /** The names that a matcher is tried on. Absent: the matcher is not consulted. */
  names?: string[];
  /** What the host has on disk by then, such as its transcript, by path from the home folder. */
  files?: Record<string, string>;
}

/** A plugin as installed for a test. */
export interface Installation {
  plugin: Plugin;
  box: BoxName;
  project: string;
  root: string;
  data: string;
  settings: Record<string, string>;
}

export interface Start {
  command: string;
  /** Absent: `command` goes through a shell. */
  args?: string[];
  /** That shell outside Windows, where it is not `/bin/sh`. */
  shell?: string;
  cwd: string;
  env: Environment;
}

export interface Handler {
  type?: string;
  command?: string;
  commandWindows?: string;
  bash?: string;
  powershell?: string;
  exec?: string;
  args?: string[];
  timeout?: number;
  onFailure?: string;
  async?: boolean;
  /** With `input`, for a hook that is a tool of the plugin's server. */
  tool?: string;
  input?: JsonObject;
}

export interface ServerEntry {
  command: string;
  args?: string[];
  env?: Record<string, string>;
  env_vars?: string[];
  cwd?: string;
}

export interface Ended {
  stdout: string;
  stderr: string;
  exitCode: number;
  timedOut: boolean;
}

/** What a host makes of a hook's reply. */
export interface HookReading {
  deny?: string;
  ask?: string;
  allow?: true;
  rewrite?: JsonObject;
  replaceOutput?: string;
  keepGoing?: string;
  context?: string;
  message?: string;
  /** Why the host counts the hook as failed. */
  failure?: string;
}

/**
 * One host's side of a hook call and of a server's start, for tests that run without the host. It is written from the
 * recorded payloads and shares nothing with the codec, so that a fault in one shows against the other.
 */
export interface HostSimulator {
  boxes: Partial<Record<BoxName, { hooksFile: string; mcpFile: string; settingsInFile?: boolean }>>;
  /** The `clientInfo.name` that the host sends to a server. */
  clientName: string;
  /** Where the host keeps the plugin and its data, relative to the home folder. */
  folders(plugin: Plugin, box: BoxName): { root: string; data: string };
  deliver(event: NeutralEvent): Delivery;
  matches(matcher: string, name: string): boolean;
  /** For `check --run`: the fields of a sample of each event that only this host has. */
  ownSamples?: Record<string, Payload[]>;
  /** For `check --run`: a call that passes the handler's own filter. The path is from the project. */
  filterSample?(handler: Handler): NeutralCall | undefined;

  startHook(handler: Handler, installation: Installation, event: NeutralEvent, user: Environment): Start;
  /** The arguments for a handler that is a tool call. */
  toolInput?(handler: Handler, payload: Payload): JsonObject;
  read(event: string, ended: Ended, handler: Handler): HookReading;
  /** Finds the plugin's server in `mcpFile`. Default: by its name, in `mcpServers`. */
  serverEntry?(file: JsonObject): ServerEntry | undefined;
  startServer(entry: ServerEntry, installation: Installation, user: Environment): Start;
  /** The `_meta` of a tool call. */
  callMeta?(installation: Installation, caller: Required<Caller>): JsonObject;
}
