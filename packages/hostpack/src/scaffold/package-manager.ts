import { type SpawnSyncOptions, type SpawnSyncReturns, spawnSync } from "node:child_process";
import { DiagnosticError, error } from "@hostpack/core";

export type PackageManager = "npm" | "pnpm";

/** What starts a program that a project has installed. */
export const EXEC: Record<PackageManager, string> = { npm: "npx", pnpm: "pnpm" };

function runManager(manager: PackageManager, args: string[], options: SpawnSyncOptions): SpawnSyncReturns<unknown> {
  // On Windows both are .cmd files, which only a shell starts.
  return process.platform === "win32"
    ? spawnSync([manager, ...args].join(" "), { ...options, shell: true })
    : spawnSync(manager, args, options);
}

/** The one that started us; for a workspace, pnpm whenever it is there. */
export function defaultPackageManager(workspace: boolean): PackageManager {
  if (process.env.npm_config_user_agent?.startsWith("pnpm/")) return "pnpm";
  return workspace && runManager("pnpm", ["--version"], { stdio: "ignore" }).status === 0 ? "pnpm" : "npm";
}

/** Installs a project's dependencies. The package manager's output goes to stderr. */
export function installDependencies(dir: string, manager: PackageManager): void {
  const args = manager === "npm" ? ["install", "--include=dev", "--no-fund", "--no-audit"] : ["install"];
  const { status, error: failure } = runManager(manager, args, { cwd: dir, stdio: ["ignore", 2, 2] });
  if (status === 0) return;
  const message = failure ? `${manager} could not be started.` : `"${manager} install" failed.`;
  const fix = `The project is complete in ${dir}. Run "${manager} install" there once that is fixed.`;
  throw new DiagnosticError(error("scaffold-install-failed", message, fix));
}
