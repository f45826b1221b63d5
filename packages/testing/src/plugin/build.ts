import { mkdtempSync, readdirSync, realpathSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { applyPlan, type BuildPlan, findConfig, planBuild } from "@hostpack/compiler";
import { DiagnosticError } from "@hostpack/core";
import { cleanUpOnExit } from "@hostpack/programs";
import { PluginTestError } from "./errors";
import { filesInStack } from "./stack";

const NOT_SOURCE = new Set(["node_modules", ".git", ".turbo", "dist", "coverage"]);
const plans = new Map<string, { fingerprint: string; plan: Promise<BuildPlan> }>();
const outputs = new WeakMap<BuildPlan, string>();

function configFolderAbove(folder: string): string | undefined {
  if (findConfig(folder)) return folder;
  return dirname(folder) === folder ? undefined : configFolderAbove(dirname(folder));
}

/** Call it before the first `await`, while the test's own file is still on the stack. */
export function findSourceFolder(dir: string | URL | undefined): string | undefined {
  if (dir !== undefined)
    return dir instanceof URL || dir.startsWith("file:") ? resolve(fileURLToPath(dir)) : resolve(dir);
  const callers = filesInStack(new Error().stack).filter((file) => !/[/\\]node_modules[/\\]/.test(file));
  return [...callers.map(dirname), process.cwd()].map(configFolderAbove).find(Boolean);
}

export function sourceFolder(dir: string | URL | undefined): string {
  const found = findSourceFolder(dir);
  if (found) return found;
  throw new PluginTestError("There is no hostpack.config.ts above this test. Give the plugin's folder as `dir`.");
}

function fingerprintOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return `${stats?.size}@${stats?.mtimeMs}`;
  const entries = readdirSync(path, { withFileTypes: true }).filter(({ name }) => !NOT_SOURCE.has(name));
  return entries
    .map((entry) => `${entry.name}(${entry.isSymbolicLink() || fingerprintOf(join(path, entry.name))})`)
    .join();
}

/** Builds in memory, and again only when a file in the folder has changed. */
export async function freshPlan(dir: string): Promise<BuildPlan> {
  const fingerprint = fingerprintOf(dir);
  const known = plans.get(dir);
  const entry = known?.fingerprint === fingerprint ? known : { fingerprint, plan: planBuild({ dir }) };
  plans.set(dir, entry);
  const plan = await entry.plan;
  const errors = plan.diagnostics.filter(({ severity }) => severity === "error");
  if (errors.length) throw new PluginTestError(`${dir} does not build.\n${new DiagnosticError(...errors).message}`);
  return plan;
}

/**
 * Builds the plugin into a temporary folder, which goes when the process ends, and returns that folder.
 * The default `dir` is the nearest folder with `hostpack.config.ts` above the test.
 * @example await sandbox.install({ dist: await buildForTest() });
 */
export async function buildForTest(dir?: string | URL): Promise<string> {
  return writeTemporarily(await freshPlan(sourceFolder(dir)));
}

export function writeTemporarily(plan: BuildPlan): string {
  const known = outputs.get(plan);
  if (known) return known;
  const parent = realpathSync(mkdtempSync(join(tmpdir(), "hostpack-build-")));
  cleanUpOnExit(() => rmSync(parent, { recursive: true, force: true }));
  const { ok, out, diagnostics } = applyPlan(plan, join(parent, "dist"));
  if (!ok) throw new PluginTestError(new DiagnosticError(...diagnostics).message);
  outputs.set(plan, out);
  return out;
}
