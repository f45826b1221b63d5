import type { BoxName } from "@hostpack/core";
import type { InstallTarget } from "../../facts";
import type { CallResult, ModelCall, Offered, ParsedRequest, Reply } from "./model";
import type { CallStep, Step } from "./steps";

/**
 * One line of a host's JSON output, in that host's own format.
 * @example const warnings = run.events.filter((event) => event.type === "session.warning");
 */
export type HostEvent = Record<string, unknown>;

export type RequestHeaders = Record<string, string | string[] | undefined>;

export interface InstalledPlugin {
  name: string;
  /** Empty in a host that has no marketplaces. */
  marketplace: string;
  /** The MCP servers that its box declares. */
  servers: string[];
  /** The folders under its box's `skills/`, where the kit installed it. */
  skills?: string[];
  /** What the host's list of plugins says is wrong with it. */
  errors?: string[];
}

export interface SandboxPaths {
  temp: string;
  /** Outlives the sandbox. For what a host unpacks, and nothing that a plugin can change. */
  sharedCache: string;
  modelUrl: string;
}

export interface LaunchOptions {
  prompt: string;
  /** Carry on the conversation of the previous launch. */
  resume: boolean;
  modelUrl: string;
  model: string | undefined;
  permissions: "allow" | "ask";
  trustHooks: boolean;
  args: readonly string[];
  config: Record<string, unknown>;
  /** Every step of the script, nested ones too. */
  steps: readonly Step[];
  plugins: readonly InstalledPlugin[];
}

export interface SessionLaunch {
  args: string[];
  /** Written to the host's stdin. */
  input?: string;
  env?: Record<string, string>;
  /** JSON files in the home folder, and the keys that they hold during this launch. */
  settings?: Record<string, Record<string, unknown>>;
}

export interface StepContext {
  /** As of the latest request of this loop. */
  readonly offered: Offered;
  readonly events: readonly HostEvent[];
  readonly permissions: "allow" | "ask";
  /** The plugin under test. It wins when two plugins have a part of one name. */
  readonly plugin: string | undefined;
  readonly plugins: readonly InstalledPlugin[];
  /** How often the host has compacted so far. */
  compactions(): number;
  /** A plain loopback URL behind HTTPS, for a host that has `certificateVariable`. */
  secure(url: string): string;
  /** Makes a path in the project absolute. */
  resolve(path: string): string;
  readFile(path: string): string | undefined;
}

export interface Refusal {
  status: "unsupported" | "not-offered";
  reason: string;
}

/** Yields the calls that a model would make for one step, and returns the result that counts, if it needed any. */
export type Performance = Generator<ModelCall, CallResult | Refusal | undefined, CallResult>;

export interface Transcript {
  events: readonly HostEvent[];
  stderr: string;
  /** What the host wrote under `logFolders` during the run. */
  log: string;
  requests: readonly ParsedRequest[];
  plugins: readonly InstalledPlugin[];
}

export interface BoxLayout {
  /** The JSON file that holds `mcpServers`. It may be the manifest. */
  mcpFile: string;
  /** The `type` of a server that speaks streamable HTTP, where entries have one. */
  httpType?: string;
  /** The key that holds such a server's address. Default: `url`. */
  httpUrlKey?: string;
}

export interface HostDriver {
  /** For a host whose versions are driven differently: the driver for the program that printed this for `--version`. */
  forVersion?(printed: string): HostDriver;
  /** The boxes that the host reads; it installs the first unless a test asks for another. */
  boxes: Partial<Record<BoxName, BoxLayout>>;

  /** A catalogue that sends the host to another of its boxes. */
  catalogueFor?(marketplace: string, plugins: { name: string; path: string }[]): unknown;
  /**
   * Takes the place of `installCommands` where those would ask the user something, or would refuse a plugin that
   * `isInstalled` already. It may also edit the config in `home` itself.
   */
  install?(target: InstallTarget, isInstalled: boolean, home: string): string[][];
  /** Extra arguments of the install command, for a host that stores a plugin's settings itself. */
  settingArgs?(settings: Record<string, string>): string[];

  /** The host's folder in a home, and the variable that moves it. */
  configFolder: { name: string; variable: string };
  /** What a new home holds in that folder, by path. */
  configFiles?: Record<string, string>;
  /** Variables that would send the host to another model or another home. */
  reservedEnv: RegExp;
  env(paths: SandboxPaths): Record<string, string>;
  /** For a host that fetches pages only over HTTPS: the variable that names a certificate to trust. */
  certificateVariable?: string;
  /** Relative to the home folder. */
  logFolders: string[];
  /** The command that lists the enabled plugins, or in a host that has none, a function that reads them from a home. */
  list:
    | { args: string[]; reportsErrors?: boolean; parse(stdout: string, stderr: string): InstalledPlugin[] }
    | ((home: string) => InstalledPlugin[]);
  launch(options: LaunchOptions): SessionLaunch;

  /** Undefined for a request that is not one to the model. */
  parse(path: string, headers: RequestHeaders, body: unknown): ParsedRequest | undefined;
  /** A reply as a stream of server-sent events, or in the other form that `request` calls for. */
  encode(reply: Reply, request?: ParsedRequest): string;

  perform(step: CallStep, context: StepContext): Performance;
  /** What a user types to invoke a skill or a command. */
  invocation(plugin: string, name: string, args: string | undefined): string | Refusal;
  wasInvoked(plugin: string, name: string, transcript: Transcript): boolean;
  judge(result: CallResult, transcript: Transcript): "ok" | "failed" | "denied";
  loadProblems(transcript: Transcript): string[];
}
