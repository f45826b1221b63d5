import { BUILT_IN_HOSTS, DEFAULT_HOSTS } from "@hostpack/compiler";
import type { EventName, HostName, State } from "@hostpack/core";
import { hostsFor } from "../host/driven-host";
import { readFiles, writeFiles } from "../host/files";
import { backgroundWaiter } from "./background";
import { findSourceFolder, freshPlan, sourceFolder } from "./build";
import { callTool } from "./call";
import { PluginTestError } from "./errors";
import { fireHooks, hooksOn } from "./fire";
import { findPart } from "./parts";
import { readResource } from "./read";
import { type RunningServer, startServer } from "./server";
import { openStage } from "./stage";
import { storedState, storeStates } from "./state";
import type {
  AnyHookOn,
  CallArguments,
  CallOptions,
  FireArguments,
  FireOptions,
  HookLike,
  HookOutcome,
  ListedTool,
  ResourceOutcome,
  SampleEvent,
  TestPluginOptions,
  ToolLike,
  ToolOutcome,
} from "./types";

/**
 * The three default hosts, installed or not. For the hosts of your own plugin, use `pluginHosts`.
 * @example for (const host of allHosts) test(host, async () => { const plugin = await testPlugin(host); });
 */
export const allHosts: readonly HostName[] = DEFAULT_HOSTS.names;

/**
 * A fresh build of the plugin, installed as one host would install it, with a throwaway project and data folder.
 * @example const { text } = await plugin.call(stamp, { label: "lab" });
 */
export interface TestPlugin {
  readonly host: HostName;
  readonly projectDir: string;
  /** The hooks and the tools share it. */
  readonly dataDir: string;
  readonly pluginRoot: string;
  readonly home: string;
  /** Runs one hook, without the others of its event, on the payload that this host would send, and reads the reply as the host would. */
  fire<Hook extends HookLike | string>(hook: Hook, ...rest: FireArguments<Hook>): Promise<HookOutcome<Hook>>;
  /** Like `fire`, but for all the plugin's hooks of that event together, as the host runs them. */
  fireEvent<Event extends EventName>(
    event: Event,
    ...rest: FireArguments<AnyHookOn<Event>>
  ): Promise<HookOutcome<AnyHookOn<Event>>>;
  /** Waits for the background hooks that have been fired. It throws if one failed; with `allowFailure` it returns why. */
  waitForBackground(options?: FireOptions): Promise<string[]>;
  /** Calls a tool on the built server. An error result throws a `ToolCallError`. */
  call<Tool extends ToolLike | string>(tool: Tool, ...rest: CallArguments<Tool>): Promise<ToolOutcome<Tool>>;
  listTools(): Promise<ListedTool[]>;
  /** Reads a resource from the built server. One that is missing or fails throws a `ToolCallError`. */
  read(uri: string): Promise<ResourceOutcome>;
  /** A state's value now. Give what `defineState` returned, or the name. */
  readState<Value = unknown>(state: State<Value> | string, options?: { sessionId?: string }): Promise<Value>;
  /** The project's files as text, by relative path with forward slashes. `.git` is left out. */
  readFiles(): Record<string, string>;
  writeFiles(files: Record<string, string | Uint8Array>): void;
  /** Stops the server, as the end of a session does. The folders stay, and the next call starts it again. */
  restart(): Promise<void>;
  /** Ends its processes and removes its folders. It happens by itself when the test's process ends. */
  dispose(): Promise<void>;
}

/**
 * Builds the plugin and stands in for one host, so that hooks and tools can be tested with no host installed.
 * @example
 * const plugin = await testPlugin("codex");
 * const outcome = await plugin.fire(guard, { tool: { kind: "shell", command: "git push --force" } });
 * assert.deepEqual(outcome, { deny: "No forced commands." });
 */
export async function testPlugin(host: HostName, options: TestPluginOptions = {}): Promise<TestPlugin> {
  const source = findSourceFolder(options.dir);
  const { names } = await hostsFor([host], source);
  if (!names.includes(host))
    throw new PluginTestError(`The first argument of testPlugin must be a host: ${names.join(", ")}.`);
  const plan = await freshPlan(sourceFolder(source));
  const stage = await openStage(plan, plan.hosts.with(BUILT_IN_HOSTS.all).host(host), options);
  await storeStates(stage, options.state);
  const { hooks, tools } = stage.plugin;
  let running: Promise<RunningServer> | undefined;

  function requireOpen(): void {
    if (stage.isDisposed) throw new PluginTestError("This plugin has been disposed of. Call testPlugin again.");
  }
  function server(): Promise<RunningServer> {
    requireOpen();
    running ??= startServer(stage);
    return running;
  }
  async function restart(): Promise<void> {
    const stopping = running?.catch(() => undefined);
    running = undefined;
    await (await stopping)?.stop();
  }
  async function fire(hook: string | object, event: SampleEvent = {}, how: FireOptions = {}): Promise<HookOutcome> {
    requireOpen();
    return fireHooks(stage, server, [findPart("hook", hooks, hook)], event, how);
  }
  async function fireEvent(name: string, event: SampleEvent = {}, how: FireOptions = {}): Promise<HookOutcome> {
    requireOpen();
    return fireHooks(stage, server, hooksOn(stage, name), event, how);
  }
  async function call(tool: string | object, input = {}, how: CallOptions = {}): Promise<ToolOutcome> {
    return callTool(stage, server, findPart("tool", tools, tool), input, how);
  }

  return {
    host,
    projectDir: stage.project,
    dataDir: stage.data,
    pluginRoot: stage.root,
    home: stage.home,
    fire: fire as TestPlugin["fire"],
    fireEvent: fireEvent as TestPlugin["fireEvent"],
    waitForBackground: backgroundWaiter(stage),
    call: call as TestPlugin["call"],
    listTools: async () => (await (await server()).client.listTools()).tools as ListedTool[],
    readState: async <Value>(state: State<Value> | string, { sessionId }: { sessionId?: string } = {}) =>
      storedState(stage, typeof state === "string" ? state : state.name, sessionId) as Value,
    read: (uri) => readResource(stage, server, uri),
    readFiles: () => readFiles(stage.project),
    writeFiles: (files) => writeFiles(stage.project, files),
    restart,
    dispose: () => restart().finally(stage.dispose),
  };
}
