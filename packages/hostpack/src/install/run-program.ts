import { createInterface } from "node:readline";
import { stripVTControlCharacters } from "node:util";
import { isObject } from "@hostpack/core";
import { cleanUpOnExit, killGroup } from "@hostpack/testing/host/processes";
import spawn from "cross-spawn";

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

/** Time for a program to end by itself once its input is closed, and for its last output to arrive. */
const GRACE_MS = 2000;

/** `talk` may write to the program. Its input is closed when `talk` returns nothing or its promise settles. */
function execute(
  { program, args, timeoutSeconds, cwd, env }: Launch,
  talk?: (stdin: NodeJS.WritableStream, stdout: NodeJS.ReadableStream) => Promise<void>,
): Promise<{ code: number | string; stdout: string; stderr: string }> {
  return new Promise((resolve, reject) => {
    // In a session of its own it cannot prompt on the terminal, and all that it starts can be ended with it.
    const child = spawn(program, args, { cwd, env, detached: process.platform !== "win32", windowsHide: true });
    const { stdin, stdout, stderr, pid } = child;
    child.on("error", ({ code }: NodeJS.ErrnoException) =>
      reject(new ProgramFailure(`could not be started (${code})`)),
    );
    if (pid === undefined || !stdin || !stdout || !stderr) return;
    const output = { stdout: "", stderr: "" };
    stdout.setEncoding("utf8").on("data", (text: string) => (output.stdout += text));
    stderr.setEncoding("utf8").on("data", (text: string) => (output.stderr += text));
    stdin.on("error", () => {});

    const stop = (): void => killGroup(pid);
    const cancelCleanUp = cleanUpOnExit(stop);
    let timer: NodeJS.Timeout | undefined;
    const next = (action: () => void, delay: number): void => {
      clearTimeout(timer);
      timer = setTimeout(action, delay);
    };
    next(() => {
      stop();
      reject(new ProgramFailure(`gave no answer in ${timeoutSeconds} s, and was stopped`, output.stderr, true));
    }, timeoutSeconds * 1000);
    if (!talk) stdin.end();
    void talk?.(stdin, stdout).then(() => {
      stdin.end();
      if (child.exitCode === null) next(stop, GRACE_MS);
    });
    // A process that it left running may hold the pipes open for ever.
    child.on("exit", () => next(() => [stdout, stderr].map((pipe) => pipe.destroy()), GRACE_MS));
    child.on("close", (code, signal) => {
      clearTimeout(timer);
      cancelCleanUp();
      resolve({ code: code ?? signal ?? 1, ...output });
    });
  });
}

/** Runs a program, which may be a `.cmd` shim, and gives its stdout. Throws a `ProgramFailure` unless it exits with 0. */
export async function runProgram(launch: Launch): Promise<string> {
  const { code, stdout, stderr } = await execute(launch);
  if (code !== 0) throw new ProgramFailure(`ended with ${code}`, stderr.trim() || stdout);
  return stdout;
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
  const { code, stderr } = await execute(launch, (stdin, stdout) => {
    const queue = [...messages] as { id?: unknown }[];
    const sendUpToRequest = (): unknown => {
      for (let message = queue.shift(); message; message = queue.shift()) {
        stdin.write(`${JSON.stringify(message)}\n`);
        if (message.id !== undefined) return message.id;
      }
      return undefined;
    };
    let awaited = sendUpToRequest();
    return new Promise((done) =>
      createInterface({ input: stdout }).on("line", (line) => {
        const reply = parsed(line);
        if (answer || reply.id !== awaited || "method" in reply) return;
        awaited = reply.error ? undefined : sendUpToRequest();
        if (awaited !== undefined) return;
        answer = reply;
        done();
      }),
    );
  });
  if (!answer) throw new ProgramFailure(`ended with ${code} before it answered`, stderr);
  if (answer.error) throw new ProgramFailure("answered with an error", String(Object(answer.error).message));
  return answer.result;
}
