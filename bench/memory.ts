// Peak resident memory, from Linux's /proc. Elsewhere it is NaN, and the report says that it was not measured.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { ENVIRONMENT } from "./measure";

function readProc(file: string): string {
  try {
    return fs.readFileSync(`/proc/${file}`, "utf8");
  } catch {
    return "";
  }
}

export function peakMegabytes(pid: number | undefined): number {
  return Number(/VmHWM:\s*(\d+)/.exec(readProc(`${pid}/status`))?.[1]) / 1000;
}

function processGroup(leader: number | undefined): number[] {
  const pids = fs.existsSync("/proc") ? fs.readdirSync("/proc").filter((name) => /^\d+$/.test(name)) : [];
  const groupOf = (pid: string): number => Number(/\) \S \d+ (\d+)/.exec(readProc(`${pid}/stat`))?.[1]);
  return pids.filter((pid) => groupOf(pid) === leader).map(Number);
}

/** The most that a Node process and all that it starts took together, with each counted at its peak so far. */
export async function peakOfProcessTree(args: readonly string[]): Promise<number> {
  const child = spawn(process.execPath, args, { env: ENVIRONMENT, stdio: "ignore", detached: true });
  let peak = 0;
  const sampler = setInterval(() => {
    const now = processGroup(child.pid).reduce((sum, pid) => sum + (peakMegabytes(pid) || 0), 0);
    peak = Math.max(peak, now);
  }, 5);
  await once(child, "exit");
  clearInterval(sampler);
  return peak || Number.NaN;
}
