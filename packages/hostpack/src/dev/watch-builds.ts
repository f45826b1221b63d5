import fs from "node:fs";
import path from "node:path";
import {
  applyPlan,
  BuildMemory,
  type BuildPlan,
  type BuildResult,
  findWorkspaceRoot,
  isInside,
  planBuild,
  toPosix,
} from "@hostpack/compiler";
import { type Diagnostic, DiagnosticError, warning } from "@hostpack/core";
import { realPath } from "../install/built";
import { Changes } from "./changes";
import { isInSourceFolder, isIrrelevant, steeringFiles } from "./relevance";
import { Watcher } from "./watcher";

export interface Round {
  plan: BuildPlan;
  result: BuildResult;
  /** The files whose change caused it, relative to the watched folder. Empty for the first. */
  trigger: string[];
  milliseconds: number;
}

function watchFailed(dir: string, { code, path: folder = dir }: NodeJS.ErrnoException): Diagnostic {
  const fix =
    code === "ENOSPC" || code === "EMFILE"
      ? "Raise the system's limit on watches (fs.inotify.max_user_watches on Linux), and start dev again."
      : "Check its permissions, and start dev again.";
  return warning("watch-failed", `${folder} cannot be watched (${code}), so changes there will not be seen.`, fix);
}

/** Builds now and after each change, until `signal` aborts. A build with errors leaves the output as it was. */
export async function* watchBuilds(given: string, out: string, signal: AbortSignal): AsyncGenerator<Round> {
  const [dir, realOut] = [realPath(given), realPath(out)];
  if (!fs.statSync(dir, { throwIfNoEntry: false })?.isDirectory())
    throw new DiagnosticError(...(await planBuild({ dir })).diagnostics);
  const boundary = findWorkspaceRoot(dir);
  const memory = new BuildMemory();
  const changes = new Changes();
  const failures = new Map<string | undefined, Diagnostic>();
  const watcher = new Watcher({
    isIgnored(file) {
      // A link is followed only to what a build may read.
      const target = realPath(file);
      const isUnread = (each: string): boolean => each !== realOut && isIrrelevant(dir, realOut, each);
      return isUnread(file) || (target !== file && (isUnread(target) || !isInside(boundary, target)));
    },
    onChange(file) {
      // The output counts only when it has been deleted.
      if (file !== realOut || !fs.existsSync(file)) changes.add(file);
    },
    onFailure: (cause) => failures.set(cause.code, failures.get(cause.code) ?? watchFailed(dir, cause)),
  });
  const isSource = (file: string): boolean =>
    memory.imported.has(file) || isInSourceFolder(dir, file) || path.basename(file) === "package.json";

  async function watchWhatWasRead({ plugins }: BuildPlan, since: number): Promise<void> {
    const members = plugins.map(({ folder }) => realPath(path.join(dir, folder)));
    // An installed library changes with the lockfile, which is watched anyway.
    const libraries = plugins
      .flatMap((plugin) => plugin.libraries)
      .filter((folder) => !folder.includes("node_modules"));
    await watcher.addTrees([...members, ...libraries], since);
    const imported = [...memory.imported].filter((file) => !isInside(realOut, file));
    const outside = new Set(imported.filter((file) => !isInside(dir, file)).map((file) => path.dirname(file)));
    const steering = [dir, ...outside].flatMap((folder) => steeringFiles(folder, boundary));
    await Promise.all([watcher.addImports(imported, since), watcher.addFiles(steering, since)]);
  }

  try {
    await watcher.addTrees([dir], Number.POSITIVE_INFINITY);
    let lastFindings: string | undefined;
    for (let changed: string[] = []; !signal.aborted; changed = await changes.next(signal)) {
      const started = Date.now();
      for (const file of changed) memory.forget(file);
      const plan = await planBuild({ dir }, { memory });
      if (signal.aborted) return;
      if (lastFindings === undefined && !plan.plugins.length && plan.diagnostics[0]?.code === "config-missing")
        throw new DiagnosticError(...plan.diagnostics);
      const result = applyPlan(plan, out);
      const milliseconds = Date.now() - started;
      await watchWhatWasRead(plan, started);
      result.diagnostics.push(...failures.values());

      // Any file may matter, since a module can read it. One that made no difference, such as our own log, is not
      // worth a report, and what such a build wrote is not worth another.
      const findings = JSON.stringify(result.diagnostics);
      const isNews = result.changed || findings !== lastFindings || changed.some(isSource);
      lastFindings = findings;
      changes.dropEchoes((file) => !isNews && changed.includes(file));
      const trigger = changed.map((file) => toPosix(path.relative(dir, file)) || ".");
      if (isNews) yield { plan, result, trigger, milliseconds };
    }
  } finally {
    await watcher.close();
  }
}
