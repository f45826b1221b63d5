import { spawn, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { constants } from "node:os";
import { createInterface } from "node:readline";
import { HostRunError } from "./errors";
import type { ExecResult } from "./types";

export interface ProcessOptions {
  cwd: string;
  env: Record<string, string>;
  timeout: number;
  input?: string;
  onLine?(line: string): void;
  /** The process groups that are alive, for whoever has to clean up early. */
  groups: Set<number>;
}

function kill(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has gone already.
  }
}

export function killGroup(pid: number): void {
  if (process.platform === "win32") spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
  else kill(-pid);
}

function readProc(pid: string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}

function startTime(pid: string): number {
  return Number(readProc(pid, "stat").split(") ").at(-1)?.split(" ")[19]);
}

function findByHome(home: string): number[] {
  if (process.platform === "win32") return [];
  if (process.platform !== "linux") {
    const lines = (spawnSync("ps", ["-xEww", "-o", "pid=,command="], { encoding: "utf8" }).stdout ?? "").split("\n");
    return lines.filter((line) => `${line} `.includes(` HOME=${home} `)).map((line) => Number.parseInt(line, 10));
  }
  const since = startTime("self");
  return readdirSync("/proc")
    .filter((pid) => /^\d+$/.test(pid) && startTime(pid) >= since)
    .filter((pid) => readProc(pid, "environ").split("\0").includes(`HOME=${home}`))
    .map(Number);
}

/** Hosts start shells and servers in groups of their own. The sandbox's home in their environment gives them away. */
export function killStrays(home: string): void {
  for (let round = 0; round < 20; round++) {
    const strays = findByHome(home);
    if (strays.length === 0) return;
    strays.forEach(kill);
  }
}

/** Runs a program in a process group of its own, and ends the whole group with it. */
export function runProcess(
  program: string,
  args: readonly string[],
  { cwd, env, timeout, input, onLine, groups }: ProcessOptions,
): Promise<ExecResult & { timedOut: boolean }> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd, env, detached: process.platform !== "win32", windowsHide: true });
    child.on("error", (error) => reject(new HostRunError(`Could not start ${program}: ${error.message}`)));
    const { pid } = child;
    if (pid === undefined) return;
    groups.add(pid);
    const result = { exitCode: 0, stdout: "", stderr: "", timedOut: false };
    for (const stream of ["stdout", "stderr"] as const) {
      child[stream].setEncoding("utf8").on("data", (chunk: string) => {
        result[stream] += chunk;
      });
    }
    if (onLine) createInterface({ input: child.stdout }).on("line", onLine);
    child.stdin.on("error", () => {}).end(input);
    let timer = setTimeout(() => {
      result.timedOut = true;
      killGroup(pid);
    }, timeout);
    child.on("exit", (code, signal) => {
      result.exitCode = code ?? 128 + (signal ? constants.signals[signal] : 0);
      clearTimeout(timer);
      if (process.platform !== "win32") killGroup(pid);
      groups.delete(pid);
      // A stray that inherited the pipes would keep them open for ever.
      timer = setTimeout(() => {
        child.stdout.destroy();
        child.stderr.destroy();
      }, 1000);
    });
    child.on("close", () => {
      clearTimeout(timer);
      resolve(result);
    });
  });
}

const cleanups = new Set<() => void>();
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

function cleanUpAll(): void {
  for (const cleanup of [...cleanups]) cleanup();
}

function onSignal(signal: NodeJS.Signals): void {
  cleanUpAll();
  if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
}

/** Runs `cleanup` if this process ends first: Ctrl-C does not reach other groups. Returns the way to cancel that. */
export function cleanUpOnExit(cleanup: () => void): () => void {
  const listen = (method: "on" | "off"): void => {
    process[method]("exit", cleanUpAll);
    for (const signal of SIGNALS) process[method](signal, onSignal);
  };
  if (cleanups.size === 0) listen("on");
  cleanups.add(cleanup);
  return () => {
    if (cleanups.delete(cleanup) && cleanups.size === 0) listen("off");
  };
}
