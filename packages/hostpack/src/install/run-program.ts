import { createInterface } from "node:readline";
import { stripVTControlCharacters } from "node:util";
import { isObject } from "@hostpack/core";
import { type Ended, killGroup, type RunOptions, runInGroup } from "@hostpack/programs";

export interface Launch {
  program: string;
  args: readonly string[];
  timeoutSeconds: number;
  cwd?: string;
  env?: NodeJS.ProcessEnv;
}

/** The message says what the program did, as a clause that follows its name. */
export class ProgramFailure extends Error {
  constructor(
    what: string,
    output = "",
    readonly timedOut = false,
  ) {
    const said = stripVTControlCharacters(output).replace(/\s+/g, " ").trim();
    const shown = said.length > 2000 ? `${said.slice(0, 1000)} ... ${said.slice(-1000)}` : said;
    super(shown ? `${what}: ${shown}` : `${what}.`);
  }
}

/** Time for a program to end by itself once its input is closed. */
const GRACE_MS = 2000;

function execute({ program, args, timeoutSeconds, cwd, env }: Launch, attend: RunOptions["attend"]): Promise<Ended> {
  return runInGroup(program, args, { cwd, env, timeout: timeoutSeconds * 1000, attend }).catch(({ code }) => {
    throw new ProgramFailure(`could not be started (${code})`);
  });
}

function tooSlow({ timeoutSeconds }: Launch, stderr: string): ProgramFailure {
  return new ProgramFailure(`gave no answer in ${timeoutSeconds} s, and was stopped`, stderr, true);
}

/**
 * Runs a program, which may be a `.cmd` shim, and gives its stdout, or its stderr if that is all.
 * Throws a `ProgramFailure` unless it exits with 0.
 */
export async function runProgram(launch: Launch): Promise<string> {
  const { exitCode, signal, stdout, stderr, timedOut } = await execute(launch, ({ stdin }) => stdin.end());
  if (timedOut) throw tooSlow(launch, stderr);
  if (exitCode !== 0) throw new ProgramFailure(`ended with ${exitCode ?? signal}`, stderr.trim() || stdout);
  return stdout || stderr;
}

function parsed(line: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(line);
    return isObject(value) ? value : {};
  } catch {
    return {};
  }
}

/** Sends JSON-RPC messages, each request after the answer to the one before, and gives the last one's result. */
export async function converse(launch: Launch, messages: readonly object[]): Promise<unknown> {
  let answer: Record<string, unknown> | undefined;
  let grace: NodeJS.Timeout | undefined;
  const { exitCode, signal, stderr, timedOut } = await execute(launch, ({ pid, stdin, stdout }) => {
    const queue = [...messages] as { id?: unknown }[];
    const sendUpToRequest = (): unknown => {
      for (let message = queue.shift(); message; message = queue.shift()) {
        stdin.write(`${JSON.stringify(message)}\n`);
        if (message.id !== undefined) return message.id;
      }
      return undefined;
    };
    let awaited = sendUpToRequest();
    createInterface({ input: stdout }).on("line", (line) => {
      const reply = parsed(line);
      if (answer || reply.id !== awaited || "method" in reply) return;
      awaited = reply.error ? undefined : sendUpToRequest();
      if (awaited !== undefined) return;
      answer = reply;
      stdin.end();
      grace = setTimeout(killGroup, GRACE_MS, pid);
    });
  });
  clearTimeout(grace);
  if (!answer && timedOut) throw tooSlow(launch, stderr);
  if (!answer) throw new ProgramFailure(`ended with ${exitCode ?? signal} before it answered`, stderr);
  if (answer.error) throw new ProgramFailure("answered with an error", String(Object(answer.error).message));
  return answer.result;
}
