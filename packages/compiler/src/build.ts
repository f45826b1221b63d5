import fs from "node:fs";
import path from "node:path";
import {
  type BoxName,
  type BundledPackage,
  type Diagnostic,
  DiagnosticError,
  error,
  hasErrors,
  type SupportEntry,
} from "@hostpack/core";
import { SOURCE_FOLDERS } from "./parts/index";
import { sizeOf } from "./plan/check-paths";
import { type BuildPlan, type PlanOptions, planBuild } from "./plan/plan-build";
import type { PlannedRemote } from "./plan/plan-remote";
import type { RemoteGap } from "./plan/remote-scope";
import { isInside } from "./source/paths";
import { recoverOutput, writeOutput } from "./write/write-output";

/**
 * What `build` takes.
 * @example const options: BuildOptions = { dir: "my-plugin", boxes: ["claude"] };
 */
export interface BuildOptions extends PlanOptions {
  /** Default: `dist` in `dir`. */
  out?: string;
}

/**
 * One box that a build made.
 * @example for (const { name, bytes } of result.plugins[0].boxes) console.log(name, bytes);
 */
export interface BuiltBox {
  name: BoxName;
  /** Relative to the output folder. */
  path: string;
  files: number;
  bytes: number;
  /** How each host that reads the box takes each part. */
  support: SupportEntry[];
  packages: BundledPackage[];
}

/**
 * What a build made for `server.url`: an Agent Plugins folder, and the server to deploy. Paths are relative to the
 * output folder.
 * @example console.log(result.plugins[0].remote?.server?.path);
 */
export interface BuiltRemote {
  url?: string;
  path: string;
  files: number;
  bytes: number;
  gaps: RemoteGap[];
  /** Absent when no tool can be served. */
  server?: {
    path: string;
    files: number;
    bytes: number;
    tools: string[];
    hasAuthorize: boolean;
    packages: BundledPackage[];
  };
}

/**
 * What `build` returns, and `hostpack build --json` prints.
 * @example if (!result.ok) console.error(result.diagnostics);
 */
export interface BuildResult {
  /** False when a diagnostic is an error; the output folder is then as it was. */
  ok: boolean;
  out: string;
  /** False when the output was already up to date. */
  changed: boolean;
  marketplace: string;
  plugins: { name: string; version: string; boxes: BuiltBox[]; remote?: BuiltRemote }[];
  diagnostics: Diagnostic[];
}

function write(plan: BuildPlan, out: string): boolean {
  const sources = plan.plugins.flatMap(({ folder }) => SOURCE_FOLDERS.map((name) => path.join(plan.dir, folder, name)));
  if (sources.some((source) => isInside(source, out))) {
    throw new DiagnosticError(
      error("out-refused", `${out} is inside the source, so the next build would read it.`, "Choose another --out."),
    );
  }
  // A link to the output folder stays a link.
  return writeOutput(fs.existsSync(out) ? fs.realpathSync(out) : out, plan.files);
}

function builtRemote({ url, folder, files, gaps, server }: PlannedRemote): BuiltRemote {
  const built = { url, path: folder, files: files.length, bytes: sizeOf(files), gaps };
  if (!server) return built;
  const { folder: serverPath, files: serverFiles, ...rest } = server;
  return { ...built, server: { path: serverPath, files: serverFiles.length, bytes: sizeOf(serverFiles), ...rest } };
}

/** Writes a plan unless it has errors. */
export function applyPlan(plan: BuildPlan, outOption?: string): BuildResult {
  const out = path.resolve(outOption ?? path.join(plan.dir, "dist"));
  const diagnostics = [...plan.diagnostics];
  let changed = false;
  try {
    recoverOutput(out);
    if (!hasErrors(diagnostics)) changed = write(plan, out);
  } catch (thrown) {
    const { syscall, message } = thrown as NodeJS.ErrnoException;
    if (thrown instanceof DiagnosticError) diagnostics.unshift(...thrown.diagnostics);
    else if (syscall)
      diagnostics.unshift(
        error(
          "write-failed",
          `${out} could not be written: ${message}.`,
          "Check the path, its permissions and the free space.",
        ),
      );
    else throw thrown;
  }
  const ok = !hasErrors(diagnostics);
  const plugins = (ok ? plan.plugins : []).map(({ plugin, boxes, remote }) => ({
    name: plugin.name,
    version: plugin.version,
    boxes: boxes.map(({ name, folder, files, support, packages }) => ({
      name,
      path: folder,
      files: files.length,
      bytes: sizeOf(files),
      support,
      packages,
    })),
    ...(remote && { remote: builtRemote(remote) }),
  }));
  return { ok, out, changed, marketplace: plan.marketplace.name, plugins, diagnostics };
}

/**
 * Builds a plugin, or a marketplace of them. An author's mistakes come back as diagnostics; it throws only on a bug.
 * @example
 * const { ok, out, diagnostics } = await build({ dir: "my-plugin" });
 */
export async function build(options: BuildOptions = {}): Promise<BuildResult> {
  return applyPlan(await planBuild(options), options.out);
}
