import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { HostName } from "@hostpack/core";
import type { InstalledPlugin } from "@hostpack/host-kit/testing";
import { cleanUpOnExit, killGroup } from "@hostpack/programs";
import { findSourceFolder } from "../plugin/build";
import { requireBinary } from "./binaries";
import type { DrivenHost } from "./driven-host";
import { drivenHost, inItsVersion } from "./driven-host";
import { checkExtraEnv, createEnvironment, refuseRealConfig, settingsAsEnv } from "./environment";
import { HostRunError, tail } from "./errors";
import { stagePlugin } from "./marketplace";
import { killStrays, runProcess } from "./processes";
import { startServer } from "./server";
import { DEFAULT_TIMEOUT, type Relay, runSession, type Stage } from "./session";
import type { ExecResult, HostRun, InstallOptions, SessionOptions } from "./types";

/**
 * How to run one command of the host.
 * @example await sandbox.exec(["plugin", "validate", "."], { cwd: box });
 */
export interface ExecOptions {
  /** The default is the project. */
  cwd?: string;
  env?: Record<string, string>;
  /** Written to the command's stdin, which is then closed. */
  input?: string;
  /** In milliseconds. Default 120,000. */
  timeout?: number;
}

/**
 * One host with a throwaway home and project, for any number of commands and sessions.
 * @example await sandbox.install({ dist: "dist" }); await sandbox.run({ steps: [step.tool("stamp")] });
 */
export interface HostSandbox {
  readonly host: HostName;
  readonly binary: string;
  readonly home: string;
  readonly project: string;
  /** The host's whole environment. A program that is started with it finds the host on PATH, and the same home. */
  readonly env: Readonly<Record<string, string>>;
  /** The addresses that the proxy has refused so far. */
  readonly refused: readonly string[];
  /** Runs the host's command line. A non-zero exit code is returned, not thrown. */
  exec(args: readonly string[], options?: ExecOptions): Promise<ExecResult>;
  /**
   * Installs from a copy of a marketplace, through the host's own commands. `source` is that copy. `marketplace` is
   * empty in a host that has none.
   */
  install(options: InstallOptions): Promise<{ plugin: string; marketplace: string; source: string }>;
  /** Holds a scripted session with whatever is installed, and waits for its background hooks. */
  run(options: SessionOptions): Promise<HostRun>;
  /** Ends every process that has the sandbox's home, and removes its folders. */
  dispose(): Promise<void>;
}

/**
 * Makes a throwaway home and project for one host. Call `dispose` when done.
 * @example
 * const sandbox = await createHostSandbox("codex");
 * try {
 *   await sandbox.exec(["plugin", "marketplace", "add", url]);
 * } finally {
 *   await sandbox.dispose();
 * }
 */
export async function createHostSandbox(
  host: HostName,
  options: {
    env?: Record<string, string>;
    /** For a host that a config adds: that plugin's source. Default: the nearest one above the test. */
    dir?: string | URL;
  } = {},
): Promise<HostSandbox> {
  return openSandbox(await drivenHost(host, findSourceFolder(options.dir)), options.env ?? {}, false);
}

/** Only `install` changes a private sandbox, which saves asking the host for its plugins before a session. */
export async function openSandbox(
  anyVersion: DrivenHost,
  sandboxEnv: Record<string, string>,
  isPrivate: boolean,
  relay?: Relay,
): Promise<HostSandbox> {
  const binary = requireBinary(anyVersion);
  checkExtraEnv(anyVersion, sandboxEnv, {});
  refuseRealConfig(anyVersion, tmpdir(), "The system's temp folder");
  const host = await inItsVersion(anyVersion, binary);
  const { title, command, installCommands, driver } = host;

  const server = await startServer();
  const root = realpathSync(mkdtempSync(join(tmpdir(), "hostpack-")));
  const [home, project] = [join(root, "home"), join(root, "project")];
  const groups = new Set<number>();
  const copies = new Map<string, string>();
  const installed = new Map<string, InstalledPlugin>();
  const settingsEnv: Record<string, string> = {};
  let isDisposed = false;
  let isRunning = false;
  const cancelCleanUp = cleanUpOnExit(cleanUp);
  let env: Record<string, string>;
  try {
    mkdirSync(project);
    env = Object.freeze({ ...createEnvironment(host, binary, root, server.url), ...sandboxEnv });
  } catch (error) {
    cleanUp();
    throw error;
  }

  function cleanUp(): void {
    isDisposed = true;
    cancelCleanUp();
    groups.forEach(killGroup);
    killStrays(home);
    server.close();
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  }

  function check(args: readonly string[], extraEnv: Record<string, string> = {}): void {
    if (isDisposed) throw new HostRunError("This sandbox has been disposed of. Create another.");
    checkExtraEnv(host, extraEnv, env);
    for (const arg of args) refuseRealConfig(host, arg, `The argument "${arg}"`);
  }

  async function exec(args: readonly string[], options: ExecOptions = {}): Promise<ExecResult> {
    const { cwd = project, timeout = DEFAULT_TIMEOUT, input } = options;
    check([...args, cwd], options.env);
    const settings = { cwd, env: { ...env, ...options.env }, timeout, input, groups };
    const { timedOut, ...result } = await runProcess(binary, args, settings);
    if (!timedOut) return result;
    throw new HostRunError(
      `\`${command} ${args.join(" ")}\` was stopped after ${timeout} ms.${tail("stderr", result.stderr)}`,
    );
  }

  async function install(options: InstallOptions): ReturnType<HostSandbox["install"]> {
    check([]);
    const settings = Object.fromEntries(
      Object.entries(options.settings ?? {}).map(([key, value]) => [key, `${value}`]),
    );
    // A space and an accent in the path break most hand-made hook commands.
    const { source, folder, ...plugin } = stagePlugin(host, options, {
      parent: join(root, "My Plugins", "é"),
      copies,
      server,
    });
    const target = { source, marketplace: plugin.marketplace, plugin: plugin.name };
    const id = `${plugin.name}@${plugin.marketplace}`;
    const commands = (driver.install ?? installCommands)({ ...target, folder }, installed.has(id), home);
    commands.at(-1)?.push(...(driver.settingArgs?.(settings) ?? []));
    const variables = driver.settingArgs ? {} : settingsAsEnv(plugin.name, settings);
    checkExtraEnv(host, variables, env);
    Object.assign(settingsEnv, variables);
    // The first command adds the marketplace, where there is one.
    const isKnown = [...installed.values()].some(
      ({ marketplace }) => marketplace && marketplace === plugin.marketplace,
    );
    for (const args of isKnown ? commands.slice(1) : commands) {
      const { exitCode, stdout, stderr } = await exec(args);
      if (exitCode === 0) continue;
      throw new HostRunError(`${title} refused to install "${plugin.name}".${tail("Its output", stdout + stderr)}`);
    }
    installed.set(id, plugin);
    return target;
  }

  /** Asks the host, since the caller may have installed or removed plugins with `exec` or with `env`. */
  async function listPlugins(extraEnv?: Record<string, string>): Promise<InstalledPlugin[]> {
    const { list } = driver;
    const withOwn = (listed: InstalledPlugin[]): InstalledPlugin[] =>
      listed.map((plugin) => ({ ...plugin, ...installed.get(`${plugin.name}@${plugin.marketplace}`) }));
    if (typeof list === "function") return withOwn(list(home));
    if (isPrivate && !list.reportsErrors) return [...installed.values()];
    const { stdout, stderr } = await exec(list.args, { env: extraEnv });
    try {
      return withOwn(list.parse(stdout, stderr));
    } catch {
      throw new HostRunError(`${title} could not list its plugins.${tail("Its output", stdout + stderr)}`);
    }
  }

  async function run(options: SessionOptions): Promise<HostRun> {
    check(options.args ?? [], options.env);
    const timeout = options.timeout ?? DEFAULT_TIMEOUT;
    const start: Stage["start"] = ({ args, env: launchEnv, input }, onLine) =>
      runProcess(binary, args, {
        cwd: project,
        env: { ...env, ...settingsEnv, ...launchEnv, ...options.env },
        timeout,
        input,
        onLine,
        groups,
      });
    if (isRunning) throw new HostRunError("A session is running in this sandbox. Await it, or create another sandbox.");
    isRunning = true;
    try {
      return await runSession(
        { host, home, project, server, plugins: await listPlugins(options.env), start, relay },
        options,
      );
    } finally {
      isRunning = false;
    }
  }

  return {
    host: host.name,
    binary,
    home,
    project,
    env,
    refused: server.refused,
    exec,
    install,
    run,
    dispose: async () => cleanUp(),
  };
}
