import fs from "node:fs";
import type { BuildPlan } from "@hostpack/compiler";
import { incompleteAdapter } from "@hostpack/compiler";
import { type BoxName, type Diagnostic, DiagnosticError, error, type HostName } from "@hostpack/core";
import type { Host, HostInstaller, HostProgram, HostState, InstallStep, PluginId } from "@hostpack/host-kit";
import type { HostReader } from "@hostpack/host-kit/read";
import { binaryVariable, findProgram, programAt } from "@hostpack/programs";
import { chosenHosts } from "../cli/known-names";
import { shellQuoted } from "../cli/output";
import { type Built, boxFolder, isAddedFrom } from "./built";
import { homeDataFolder } from "./read-log";
import { converse, type Launch, ProgramFailure, runProgram } from "./run-program";

export const DEFAULT_TIMEOUT_SECONDS = 60;

export interface HostChoice {
  /** Default: every host on this machine. */
  hosts?: readonly HostName[];
  /** For each command of a host. */
  timeoutSeconds?: number;
}

/** A host that is installed on this machine. Whatever goes wrong in it is thrown as a `DiagnosticError`. */
export class LocalHost implements HostProgram {
  readonly title: string;
  readonly box: BoxName;
  readonly name: HostName;

  constructor(
    readonly facts: Host,
    readonly installer: HostInstaller,
    readonly reader: HostReader | undefined,
    readonly program: string,
    readonly timeoutSeconds: number,
  ) {
    this.name = facts.name;
    this.title = facts.title;
    this.box = facts.box;
  }

  /** A command as a user would type it. */
  commandLine(args: readonly string[]): string {
    return [this.facts.command, ...args].map(shellQuoted).join(" ");
  }

  private async attempt<Result>(args: readonly string[], work: (launch: Launch) => Promise<Result>): Promise<Result> {
    try {
      return await work({ program: this.program, args, timeoutSeconds: this.timeoutSeconds });
    } catch (thrown) {
      if (!(thrown instanceof ProgramFailure)) throw thrown;
      const fix = thrown.timedOut
        ? "Run that command yourself to see what it waits for, or give it longer with --timeout."
        : `Run that command yourself for more. hostpack is tested with ${this.title} ${this.facts.testedVersion}.`;
      throw new DiagnosticError(error("host-failed", `\`${this.commandLine(args)}\` ${thrown.message}`, fix));
    }
  }

  readonly run: HostProgram["run"] = (args, env) =>
    this.attempt(args, (launch) => runProgram({ ...launch, env: env && { ...process.env, ...env } }));

  readonly query: HostProgram["query"] = (args, read) =>
    this.attempt(args, async (launch) => {
      const stdout = await runProgram(launch);
      // A version manager's shim or an update notice may print lines first.
      return understood(stdout, () => read(JSON.parse(stdout.slice(stdout.search(/^(\[\s*[{\]]|\{)/m)))));
    });

  readonly converse: HostProgram["converse"] = (args, messages, read) =>
    this.attempt(args, async (launch) => {
      const answer = await converse(launch, messages);
      return understood(JSON.stringify(answer), () => read(answer as never));
    });

  changeFiles({ does, run }: Exclude<InstallStep, string[]>): void {
    try {
      run();
    } catch (thrown) {
      const fix = `Check that you may write there, close ${this.title} if it holds the files, and try again.`;
      throw new DiagnosticError(error("host-failed", `Could not ${does}: ${(thrown as Error).message}`, fix));
    }
  }

  /** In a host without marketplaces, a plugin counts as one of this build's when it was installed from its box. */
  async state(built: Built): Promise<HostState> {
    const state = await this.installer.readState(this, built.marketplace);
    const plugins = state.plugins.map((plugin) =>
      isAddedFrom({ folder: plugin.source }, boxFolder(built, this.box, plugin.name))
        ? { ...plugin, marketplace: built.marketplace }
        : plugin,
    );
    return { ...state, plugins };
  }

  dataFolder(plugin: PluginId): string {
    return this.installer.dataFolder?.(plugin) ?? homeDataFolder(plugin.name);
  }
}

function understood<Result>(answer: string, read: () => Result): Result {
  try {
    return read();
  } catch {
    throw new ProgramFailure("answered in a form that hostpack does not know", answer);
  }
}

function locate(host: Host): string | undefined {
  const variable = binaryVariable(host.name);
  const given = process.env[variable];
  const program = given ? programAt(given) : findProgram(host.command);
  if (program || !given) return program;
  throw new DiagnosticError(
    error("host-missing", `${variable} is "${given}", which is not a program.`, "Correct it or unset it."),
  );
}

function missing(message: string, hosts: readonly Host[]): Diagnostic {
  const commands = hosts.map((host) => host.command).join(" or ");
  return error(
    "host-missing",
    message,
    `Put ${commands} on PATH, or set ${hosts.map(({ name }) => binaryVariable(name)).join(" or ")}.`,
  );
}

/** Throws when a host that was asked for is missing, or when there is none at all. */
export async function findHosts(
  { hosts, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS }: HostChoice,
  plan: BuildPlan,
): Promise<LocalHost[]> {
  const wanted = chosenHosts(hosts, plan);
  const found: LocalHost[] = [];
  const refusals: Diagnostic[] = [];
  for (const host of wanted) {
    const installer = await host.adapter.install?.();
    const home = installer?.home?.();
    const program = home ? [home].find(fs.existsSync) : locate(host);
    if (!installer) refusals.push(incompleteAdapter(host, "installer", "hostpack cannot manage its plugins"));
    else if (program) found.push(new LocalHost(host, installer, await host.adapter.read?.(), program, timeoutSeconds));
    else if (hosts && home)
      refusals.push(error("host-missing", `${host.title} was not found: there is no ${home}.`, "Start it once."));
    else if (hosts) refusals.push(missing(`${host.title} was not found.`, [host]));
  }
  if (refusals.length) throw new DiagnosticError(...refusals);
  if (!found.length) throw new DiagnosticError(missing("No host was found on this machine.", wanted));
  return found;
}

/** Runs `work`, and adds an expected failure to `diagnostics`, so that one host's trouble does not stop the others. */
export async function reporting(diagnostics: Diagnostic[], work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (thrown) {
    if (!(thrown instanceof DiagnosticError)) throw thrown;
    diagnostics.push(...thrown.diagnostics);
  }
}
