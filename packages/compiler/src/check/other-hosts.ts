import type { Diagnostic } from "@hostpack/core";
import { child, declaresParts, FileTree, members, Report } from "@hostpack/host-kit/read";
import { foldRepeats } from "./fold";
import type { Subject } from "./subject";

const MOST_CAUSES = 4;

/** One note for each host that installs a layout which was not made for it, and then loses some of the plugin. */
export function checkGuests({ files, guests = [] }: Subject, known: readonly Diagnostic[], report: Report): void {
  for (const { host, plugin } of guests) {
    const theirs = new Report(new FileTree(files), [plugin.layout]);
    host.reader.checks.install(plugin, theirs);
    const isKnown = ({ code, file, line }: Diagnostic): boolean =>
      known.some((own) => own.code === code && own.file === file && own.line === line);
    const losses = foldRepeats(
      theirs.diagnostics.filter(
        (found) => (found.severity === "error" || found.code === "part-unsupported") && !isKnown(found),
      ),
      [],
    );
    if (!losses[0]) continue;
    const causes = losses.map(({ message, count }) => (count ? message.replace(/\.$/, ` (${count} times).`) : message));
    const more = causes.splice(MOST_CAUSES).length;
    if (more) causes.push(`More causes: ${more}.`);
    const message = [`${host.title} installs this layout too, and loses some of it.`, ...causes].join(" ");
    const fix = "If its users matter to you, `hostpack import` makes a project that builds a box for each host.";
    report.note("lost-in-other-host", message, fix, { file: losses[0].file, line: losses[0].line });
  }
}

const LOOKS_LIKE_A_PART =
  /(?:^|\/)(?:SKILL\.md|hooks\.json|\.?mcp\.json|(?:commands|agents|prompts|skills|hooks|rules)\/[^/]+\.\w+)$/i;
/** What a plugin may consist of besides the parts that the readers know: a key of its manifest, or a folder. */
const OTHER_CONTENT = [
  "dependencies",
  "apps",
  "settings",
  "workflows",
  "channels",
  "experimental",
  "themes",
  "extensions",
];

/** `explained` says that another finding already gives the cause. */
export function checkAnythingLoads({ files, readings }: Subject, explained: boolean, report: Report): void {
  const views = readings.map(({ plugin }) => plugin);
  if (views.length === 0 || views.some((view) => declaresParts(view) || view.problems.length > 0)) return;
  if (!files.entry && !views.some(({ manifest }) => manifest) && report.tree.problems.length === 0 && !explained) {
    const fix =
      "Give a folder with a hostpack.config.ts, a plugin manifest, a marketplace catalogue or a skills folder.";
    report.error("not-a-plugin", "The folder holds no plugin: no host loads any part from it.", fix);
    return;
  }
  const declared = [files.entry, ...views.map(({ manifest }) => manifest)].flatMap((found) =>
    found ? [found, ...members(found).map(([, member]) => member)] : [],
  );
  const hasOther = (key: string): boolean => report.tree.isFolder(key) || declared.some((found) => child(found, key));
  // The manifest at a marketplace's root only describes it.
  const isMarketplace =
    !files.entry && readings.some(({ host }) => host.reader.catalogues?.some((path) => report.tree.file(path)));
  const hasModules = views.some(({ hookSources }) => hookSources.some((source) => child(source, "modules")));
  const isSourceTree = report.tree.file("hostpack.config.ts");
  if (explained || isMarketplace || isSourceTree || hasModules || OTHER_CONTENT.some(hasOther)) return;
  const read = views.flatMap((view) => [...view.hookSources, ...view.serverSources]).map(({ file }) => file);
  const stray = report.tree.under(".").find((path) => LOOKS_LIKE_A_PART.test(path) && !read.includes(path));
  const message = `No host loads any part from this plugin${stray ? `, and none looks for one in ${stray}` : ""}.`;
  const fix = "Put skills in skills/<name>/SKILL.md, and the other parts where the layout has them.";
  report[stray || read.length > 0 ? "warning" : "note"]("nothing-loads", message, fix, { file: stray });
}
