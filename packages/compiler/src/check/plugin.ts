import type { Diagnostic } from "@hostpack/core";
import { asObject, FileTree, Report } from "@hostpack/host-kit/read";
import type { Readers } from "../open/readers";
import { checkBudget } from "./budget";
import { checkTriggers } from "./descriptions";
import { checkListing } from "./directory";
import { checkFiles } from "./files";
import { checkLinkedFiles, checkNamedTools } from "./references";
import type { Subject } from "./subject";
import { relocated } from "./subject";

/**
 * `install`: the plugin loads and works. `directory`: a public directory can list it too.
 * @example await check({ dir: ".", level: "directory" });
 */
export type CheckLevel = "install" | "directory";

/** Every check that needs only one plugin. */
export function checkPlugin(subject: Subject, { hosts }: Readers, level: CheckLevel): Diagnostic[] {
  const { files, readings, budget, inherited } = subject;
  const tree = new FileTree(files);
  const found = readings.flatMap(({ host, plugin }) => {
    const { checks } = host.reader;
    const report = new Report(tree, [plugin.layout]);
    const manifest = tree.json(hosts.box(plugin.layout).manifestPath);
    if (manifest && !asObject(manifest.value)) {
      report.error("manifest-invalid", "The manifest is not a JSON object.", 'Write { "name": "…" }.', manifest);
    }
    checks.install(plugin, report);
    checkTriggers(plugin, report);
    checkLinkedFiles(plugin, report);
    checkNamedTools(plugin, checks, report);
    if (budget !== undefined) checkBudget(host, plugin, budget, report);
    if (level === "directory") {
      checkListing(plugin, report, inherited?.());
      checks.directory?.(plugin, report);
    }
    report.diagnostics.unshift(...plugin.problems.map((problem) => ({ ...problem, boxes: [plugin.layout] })));
    return relocated(subject, report);
  });

  const report = new Report(tree, [...new Set(readings.map(({ plugin }) => plugin.layout))]);
  const sources = readings.flatMap(({ plugin: { hookSources, serverSources } }) => [...hookSources, ...serverSources]);
  checkFiles(report, new Set(sources.map(({ file }) => file)));
  report.diagnostics.push(...tree.problems);
  return [...found, ...relocated(subject, report)];
}
