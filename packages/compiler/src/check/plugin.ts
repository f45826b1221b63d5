import type { Diagnostic } from "@hostpack/core";
import { CHECKS } from "@hostpack/hosts/checks";
import { Report } from "@hostpack/hosts/found/check/report";
import { FileTree } from "@hostpack/hosts/found/tree";
import { asObject } from "@hostpack/hosts/found/values";
import { MANIFESTS } from "@hostpack/hosts/readers";
import { checkBudget } from "./budget";
import { checkTriggers } from "./descriptions";
import { checkListing } from "./directory";
import { checkFiles } from "./files";
import { checkLinkedFiles, checkNamedTools } from "./references";
import type { Subject } from "./subject";

/**
 * `install`: the plugin loads and works. `directory`: a public directory can list it too.
 * @example await check({ dir: ".", level: "directory" });
 */
export type CheckLevel = "install" | "directory";

/** Every check that needs only one plugin. */
export function checkPlugin(
  { files, readings, budget, inherited, relocate }: Subject,
  level: CheckLevel,
): Diagnostic[] {
  const tree = new FileTree(files);
  const found = readings.flatMap((plugin) => {
    const checks = CHECKS[plugin.host];
    const report = new Report(tree, [plugin.layout]);
    const manifest = tree.json(MANIFESTS[plugin.layout]);
    if (manifest && !asObject(manifest.value)) {
      report.error("manifest-invalid", "The manifest is not a JSON object.", 'Write { "name": "…" }.', manifest);
    }
    checks.install(plugin, report);
    checkTriggers(plugin, report);
    checkLinkedFiles(plugin, report);
    checkNamedTools(plugin, checks, report);
    if (budget !== undefined) checkBudget(plugin, budget, report);
    if (level === "directory") {
      checkListing(plugin, report, inherited?.());
      checks.directory?.(plugin, report);
    }
    return [...plugin.problems.map((problem) => ({ ...problem, boxes: [plugin.layout] })), ...report.diagnostics];
  });

  const report = new Report(tree, [...new Set(readings.map(({ layout }) => layout))]);
  const sources = readings.flatMap(({ hookSources, serverSources }) => [...hookSources, ...serverSources]);
  checkFiles(report, new Set(sources.map(({ file }) => file)));
  return [...found, ...report.diagnostics, ...tree.problems].flatMap((diagnostic) => relocate(diagnostic) ?? []);
}
