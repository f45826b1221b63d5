import type { Diagnostic } from "@hostpack/core";
import { asObject, FileTree, Report } from "@hostpack/host-kit/read";
import type { Readers } from "../open/readers";
import { checkBudget } from "./budget";
import { checkTriggers } from "./descriptions";
import { checkListing } from "./directory";
import { checkFiles } from "./files";
import { checkHookScript } from "./hook-scripts";
import { checkShipped, notInClone } from "./installed-copy";
import { launchedBy } from "./launched";
import { checkAnythingLoads, checkGuests } from "./other-hosts";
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
  const { files, readings, guests = [], dir, budget, inherited } = subject;
  const ignored = notInClone(subject);
  const known: Diagnostic[] = [];
  const tree = new FileTree(files);
  const found = readings.flatMap(({ host, plugin }) => {
    const { checks } = host.reader;
    const report = new Report(tree, [plugin.layout]);
    const manifest = tree.json(hosts.box(plugin.layout).manifestPath);
    if (manifest && !asObject(manifest.value)) {
      report.error("manifest-invalid", "The manifest is not a JSON object.", 'Write { "name": "…" }.', manifest);
    }
    checks.install(plugin, report);
    const launched = launchedBy(plugin, tree);
    const installing = [
      host,
      ...guests.filter((guest) => guest.plugin.layout === plugin.layout).map((guest) => guest.host),
    ];
    for (const each of launched) checkHookScript(host, installing, each, report);
    // A build has bundled what its boxes import.
    if (dir) checkShipped(plugin, launched, ignored, report);
    checkTriggers(plugin, report);
    checkLinkedFiles(plugin, report);
    checkNamedTools(plugin, checks, report);
    if (budget !== undefined) checkBudget(host, plugin, budget, report);
    if (level === "directory") {
      checkListing(plugin, report, inherited?.());
      checks.directory?.(plugin, report);
    }
    report.diagnostics.unshift(...plugin.problems.map((problem) => ({ ...problem, boxes: [plugin.layout] })));
    known.push(...report.diagnostics);
    return relocated(subject, report);
  });

  const report = new Report(tree, [...new Set(readings.map(({ plugin }) => plugin.layout))]);
  const sources = readings.flatMap(({ plugin: { hookSources, serverSources } }) => [...hookSources, ...serverSources]);
  checkFiles(report, new Set(sources.map(({ file }) => file)));
  checkGuests(subject, known, report);
  const explained = known.some(
    ({ severity, code }) =>
      severity === "error" || code === "part-misplaced" || code === "part-unsupported" || code === "skill-file-missing",
  );
  if (dir) checkAnythingLoads(subject, explained, report);
  report.diagnostics.push(...tree.problems);
  const isPlugin = !report.diagnostics.some(({ code }) => code === "not-a-plugin");
  return [...(isPlugin ? found : []), ...relocated(subject, report)];
}
