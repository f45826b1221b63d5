import path from "node:path";
import { type BoxName, type Diagnostic, DiagnosticError, error, HOST_NAMES, type HostName } from "@hostpack/core";
import { HOSTS } from "@hostpack/hosts";
import { HOST_CLIS } from "@hostpack/hosts/clis";
import type { HostInstaller, HostProgram, HostState } from "@hostpack/hosts/installer";
import { HOST_INSTALLERS } from "@hostpack/hosts/installers";
import { binaryVariable } from "@hostpack/testing/host/binaries";
import { shellQuoted } from "../cli/output";
import { findProgram, isProgram } from "./find-program";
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
  readonly installer: HostInstaller;

  constructor(
    readonly name: HostName,
    readonly program: string,
    readonly timeoutSeconds: number,
  ) {
    this.title = HOSTS[name].title;
    this.box = HOSTS[name].box;
    this.installer = HOST_INSTALLERS[name];
  }

  /** A command as a user would type it. */
  commandLine(args: readonly string[]): string {
    return [HOST_CLIS[this.name].command, ...args].map(shellQuoted).join(" ");
  }

  private async attempt<Result>(args: readonly string[], work: (launch: Launch) => Promise<Result>): Promise<Result> {
    try {
      return await work({ program: this.program, args, timeoutSeconds: this.timeoutSeconds });
    } catch (thrown) {
      if (!(thrown instanceof ProgramFailure)) throw thrown;
      const fix = thrown.timedOut
        ? "Run that command yourself to see what it waits for, or give it longer with --timeout."
        : `Run that command yourself for more. hostpack is tested with ${this.title} ${HOST_CLIS[this.name].testedVersion}.`;
      throw new DiagnosticError(error("host-failed", `\`${this.commandLine(args)}\` ${thrown.message}`, fix));
    }
  }

  run(args: readonly string[]): Promise<string> {
    return this.attempt(args, runProgram);
  }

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

  state(marketplace: string): Promise<HostState> {
    return this.installer.readState(this, marketplace);
  }
}

function understood<Result>(answer: string, read: () => Result): Result {
  try {
    return read();
  } catch {
    throw new ProgramFailure("answered in a form that hostpack does not know", answer);
  }
}

function locate(host: HostName): string | undefined {
  const variable = binaryVariable(host);
  const given = process.env[variable];
  if (!given) return findProgram(HOST_CLIS[host].command);
  if (isProgram(given)) return path.resolve(given);
  throw new DiagnosticError(
    error("host-missing", `${variable} is "${given}", which is not a program.`, "Correct it or unset it."),
  );
}

function missing(message: string, hosts: readonly HostName[]): Diagnostic {
  const commands = hosts.map((host) => HOST_CLIS[host].command).join(" or ");
  return error("host-missing", message, `Put ${commands} on PATH, or set ${hosts.map(binaryVariable).join(" or ")}.`);
}

/** Throws when a host that was asked for is missing, or when there is none at all. */
export function findHosts({ hosts, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS }: HostChoice): LocalHost[] {
  const found = HOST_NAMES.filter((host) => hosts?.includes(host) ?? true).flatMap((host) => {
    const program = locate(host);
    return program ? [new LocalHost(host, program, timeoutSeconds)] : [];
  });
  const absent = (hosts ?? []).filter((host) => !found.some(({ name }) => name === host));
  if (absent.length)
    throw new DiagnosticError(...absent.map((host) => missing(`${HOSTS[host].title} was not found.`, [host])));
  if (!found.length) throw new DiagnosticError(missing("No host was found on this machine.", HOST_NAMES));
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
