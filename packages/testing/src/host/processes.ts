import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { constants } from "node:os";
import { createInterface } from "node:readline";
import { killGroup, killProcess, runInGroup, type Started } from "@hostpack/programs";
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

/** Hosts start shells and servers in groups of their own. They are found by the sandbox's home in their environment. */
export function killStrays(home: string): void {
  for (let round = 0; round < 20; round++) {
    const strays = findByHome(home);
    if (strays.length === 0) return;
    strays.forEach(killProcess);
  }
}

/** Runs a program in a process group of its own, and ends the whole group with it. */
export async function runProcess(
  program: string,
  args: readonly string[],
  { input, onLine, groups, ...options }: ProcessOptions,
): Promise<ExecResult & { timedOut: boolean }> {
  function attend(child: Started): void {
    groups.add(child.pid);
    child.once("exit", () => {
      if (process.platform !== "win32") killGroup(child.pid);
      groups.delete(child.pid);
    });
    if (onLine) createInterface({ input: child.stdout }).on("line", onLine);
    child.stdin.end(input);
  }
  const {
    exitCode,
    signal,
    heldPipes: _,
    ...rest
  } = await runInGroup(program, args, { ...options, attend }).catch((error) => {
    throw new HostRunError(`Could not start ${program}: ${error.message}`);
  });
  return { exitCode: exitCode ?? 128 + (signal ? constants.signals[signal] : 0), ...rest };
}
