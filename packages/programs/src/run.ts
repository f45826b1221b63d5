import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { execa } from "execa";
import { cleanUpOnExit, killGroup } from "./clean-up";

export type Started = Pick<ChildProcessWithoutNullStreams, "stdin" | "stdout" | "once"> & { pid: number };

export interface RunOptions {
  cwd?: string;
  /** The whole environment. The default is ours. */
  env?: NodeJS.ProcessEnv;
  /** In milliseconds. */
  timeout: number;
  /** The most characters that are kept of stdout and of stderr. The default is all. */
  maxOutput?: number;
  /** Called once the program has started. It has to close the program's input, now or later. */
  attend(started: Started): void;
}

export interface Ended {
  /** Missing when a signal ended it. */
  exitCode?: number;
  signal?: NodeJS.Signals;
  stdout: string;
  stderr: string;
  timedOut: boolean;
  /** It exited, and left a process behind that kept its stdout or stderr open. */
  heldPipes: boolean;
}

/** Time for a program's last output to arrive. A process that it left running could hold the pipes open for ever. */
const LAST_OUTPUT_MS = 2000;

/**
 * Runs a program in a process group of its own, where it cannot prompt on the terminal. The whole group is ended when
 * time is up, or when this process ends first. Throws the system's error if the program cannot be started.
 */
export async function runInGroup(
  program: string,
  args: readonly string[],
  { cwd, env = process.env, timeout, maxOutput = Number.POSITIVE_INFINITY, attend }: RunOptions,
): Promise<Ended> {
  const detached = process.platform !== "win32";
  const asItIs = { extendEnv: false, reject: false, stripFinalNewline: false, maxBuffer: maxOutput };
  const child = execa(program, args, { cwd, env, detached, ...asItIs });
  const { pid, stdout, stderr } = child;
  if (pid === undefined) throw (await child).cause;

  const cancelCleanUp = cleanUpOnExit(() => killGroup(pid));
  let timedOut = false;
  let heldPipes = false;
  // execa's own timeout would end the program alone.
  let timer = setTimeout(() => {
    timedOut = true;
    killGroup(pid);
  }, timeout);
  child.once("exit", () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      heldPipes = true;
      for (const pipe of [stdout, stderr]) pipe.destroy();
    }, LAST_OUTPUT_MS);
  });
  attend(child as Started);
  const ended = await child;
  clearTimeout(timer);
  cancelCleanUp();
  return {
    exitCode: ended.exitCode,
    signal: ended.signal,
    stdout: ended.stdout,
    stderr: ended.stderr,
    timedOut,
    heldPipes,
  };
}
