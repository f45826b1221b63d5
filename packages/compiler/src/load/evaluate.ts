import { type Diagnostic, error, hasErrors, LIMITS, type Location } from "@hostpack/core";
import { REMOTE_BOX } from "@hostpack/hosts";
import { type LineRow, placeAt, toLineTable } from "../bundle/line-table";
import { BROKEN_MODULE, COMMONJS_GLOBALS, filesOf, runBundler } from "../bundle/run-bundler";
import type { Bundle } from "../bundle/shared-run";
import { withShakableZod, withSourceLocation } from "../bundle/source-edits";
import { DEFAULT_HOSTS } from "../hosts";
import type { Reads } from "./build-memory";
import type { BoxChoice, Failure, ModuleToLoad, Report } from "./evaluator/protocol";
import { inMember } from "./records";
import { mayReadFiles, runModules } from "./run-modules";

export interface Evaluation {
  /** The default export of each module that loaded, as JSON. */
  definitions: Map<string, unknown>;
  settings: { descriptors: unknown; where: Location }[];
  states: { definition: unknown; where: Location }[];
  /** The definitions that were made and are no module's default export. */
  unused: { kind: string; where: Location }[];
  /** The real paths of the modules and of all that they import. */
  files: string[];
  diagnostics: Diagnostic[];
}

export function boxChoice(alwaysRemote = false): BoxChoice {
  return { defaults: DEFAULT_HOSTS.boxNames, remote: REMOTE_BOX, alwaysRemote };
}

function bundleModules(
  dir: string,
  modules: readonly ModuleToLoad[],
  diagnostics: Diagnostic[],
  reads: Reads | undefined,
  libraries: readonly string[],
): Promise<Bundle | undefined> {
  const loaders = modules.map(({ file }) => `() => import(${JSON.stringify(`./${file}`)})`);
  return runBundler(
    {
      dir,
      reads,
      libraries,
      authoring: "authoring-in-build",
      virtual: { modules: `export const loaders = [${loaders.join(", ")}];` },
      edit: (source, file) => ({ contents: withSourceLocation(withShakableZod(source), file) }),
      options: {
        entryPoints: [{ in: "hostpack:modules", out: "modules" }],
        format: "esm",
        banner: { js: COMMONJS_GLOBALS },
      },
    },
    diagnostics,
  );
}

function describeFailure(file: string, { message, option }: Failure, where: Location): Diagnostic {
  if (!option) {
    const fix = "Code outside run() also runs when the plugin is built. Fix it, or move it inside run().";
    return error("load-failed", `${where.file ?? file} failed to load: ${message}`, fix, { file, ...where });
  }
  const fix = /\bdate\b/i.test(message)
    ? "Use types that JSON has: for a date, z.iso.datetime() (z.string().datetime() in Zod 3)."
    : "Use types that JSON has, from Zod, Valibot, ArkType or another library that gives Standard JSON Schema.";
  return error(
    "schema-invalid",
    `The tool's ${option} cannot be described to hosts. ${message.replace(/\.$/, "")}.`,
    fix,
    { file },
  );
}

function readReports(
  text: string,
  bundle: Bundle,
  timedOut: boolean,
  evaluation: Evaluation,
  libraries: readonly string[],
): void {
  let table: LineRow[] | undefined;
  const locate = (stack: string): Location => {
    table ??= toLineTable(bundle.outputFiles.find((output) => output.path.endsWith(".map"))?.text ?? "", libraries);
    const frames = [...stack.matchAll(/modules\.mjs:(\d+):(\d+)/g)];
    return frames.map(([, line, column]) => placeAt(table ?? [], Number(line), Number(column))).find(Boolean) ?? {};
  };
  const reports: Report[] = text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
  for (const report of reports) {
    if (report.type === "loaded") evaluation.definitions.set(report.file, report.definition);
    if (report.type === "settings")
      evaluation.settings.push({ descriptors: report.descriptors, where: locate(report.stack) });
    if (report.type === "state") evaluation.states.push({ definition: report.definition, where: locate(report.stack) });
    if (report.type === "unused") evaluation.unused.push({ kind: report.kind, where: locate(report.stack) });
    if (report.type === "failed" && report.failure.message !== BROKEN_MODULE) {
      const { failure } = report;
      evaluation.diagnostics.push(
        inMember(failure.member, describeFailure(report.file, failure, locate(failure.stack))),
      );
    }
  }
  if (reports.at(-1)?.type === "finished") return;
  const file = reports.findLast((report) => report.type === "working")?.file;
  const cause = timedOut
    ? `was still running at the limit of ${LIMITS.evaluationSeconds} s`
    : "ended the process that evaluates it";
  const fix =
    "Code outside run() also runs when the plugin is built. Move anything that is slow, or that exits, inside run().";
  evaluation.diagnostics.push(error("load-failed", `${file ?? "A module"} ${cause}.`, fix, { file }));
}

/** Bundles and runs the author's modules, and gathers what they export. */
export async function evaluate(
  dir: string,
  modules: readonly ModuleToLoad[],
  boxes = boxChoice(),
  reads?: Reads,
  libraries: readonly string[] = [],
): Promise<Evaluation> {
  const evaluation: Evaluation = {
    definitions: new Map(),
    settings: [],
    states: [],
    unused: [],
    files: [],
    diagnostics: [],
  };
  const bundling = bundleModules(dir, modules, evaluation.diagnostics, reads, libraries);
  const [bundle, run] = await Promise.all([bundling, runModules({ dir, modules: [...modules], boxes }, bundling)]);
  if (!bundle || !run) return evaluation;
  evaluation.files = filesOf(dir, bundle);
  readReports(run.reports, bundle, run.timedOut, evaluation, libraries);
  if (reads && (hasErrors(evaluation.diagnostics) || mayReadFiles(bundle))) reads.reusable = false;
  return evaluation;
}
