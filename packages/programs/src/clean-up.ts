import { spawnSync } from "node:child_process";

export function killProcess(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has gone already.
  }
}

export function killGroup(pid: number): void {
  if (process.platform === "win32") spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
  else killProcess(-pid);
}

const cleanups = new Set<() => void>();
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

function listen(method: "on" | "off"): void {
  process[method]("exit", cleanUpAll);
  for (const signal of SIGNALS) process[method](signal, onSignal);
}

function cleanUpAll(): void {
  for (const cleanup of [...cleanups]) cleanup();
  cleanups.clear();
  listen("off");
}

function onSignal(signal: NodeJS.Signals): void {
  cleanUpAll();
  if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
}

/** Runs `cleanup` if this process ends first: Ctrl-C does not reach other groups. Returns the way to cancel that. */
export function cleanUpOnExit(cleanup: () => void): () => void {
  if (cleanups.size === 0) listen("on");
  cleanups.add(cleanup);
  return () => {
    if (cleanups.delete(cleanup) && cleanups.size === 0) listen("off");
  };
}
