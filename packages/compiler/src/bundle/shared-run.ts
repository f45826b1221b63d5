// Most of the bundler's time goes into reading packages such as Zod. One run for many plugins reads them once, and
// still links each program by itself, so that it has the bytes of a run of its own.
import path from "node:path";
import type { BuildOptions, BuildResult, Metafile, OnResolveResult, Plugin } from "esbuild";
import { isInside, toPosix } from "../source/paths";
import { bundleWithEsbuild } from "./esbuild";

export type Bundle = BuildResult<{ write: false; metafile: true }>;

/** One plugin's run. Its outputs are named as if they lay in its folder. */
export interface Run extends BuildOptions {
  absWorkingDir: string;
  entryPoints: { in: string; out: string }[];
  plugins: Plugin[];
}

/** Marks a generated module as one run's own. */
const MARK = /\?run-(\d+)$/;
const GENERATED = /^([\w-]{2,}:|<|\(disabled\))/;

function ownerOf(runs: readonly Run[], file: string): number {
  return runs.findIndex(
    ({ absWorkingDir: dir }) => file.startsWith(dir) && (file[dir.length] ?? path.sep) === path.sep,
  );
}

/** The plugin sees only its run's modules. The first run's also sees those of no run, such as packages. */
function confined(plugin: Plugin, runs: readonly Run[], index: number): Plugin {
  const isMine = (owner: number): boolean => Math.max(owner, 0) === index;
  const marked = (found: OnResolveResult | null | undefined): OnResolveResult | null | undefined =>
    found?.namespace && found.namespace !== "file" ? { ...found, suffix: `?run-${index}` } : found;
  return {
    name: plugin.name,
    setup: (build) =>
      plugin.setup({
        ...build,
        onResolve: (filter, resolve) =>
          build.onResolve(filter, (args) => {
            const owner = args.importer || args.kind === "entry-point" ? ownerOf(runs, args.resolveDir) : -1;
            if (!isMine(owner)) return undefined;
            return owner < 0 ? resolve(args) : Promise.resolve(resolve(args)).then(marked);
          }),
        onLoad: (filter, load) =>
          build.onLoad(filter, (args) => {
            const owner = MARK.exec(args.suffix)?.[1] ?? (args.namespace === "file" ? ownerOf(runs, args.path) : -1);
            return isMine(Number(owner)) ? load(args) : undefined;
          }),
      }),
  };
}

/** Resolves `run:<index>:<entry>` from that run's folder. */
function entriesOf(runs: readonly Run[]): Plugin {
  return {
    name: "runs",
    setup(build): void {
      build.onResolve({ filter: /^run:\d+:/ }, ({ path: name, kind }) => {
        const [, index, entry = ""] = /^run:(\d+):(.*)$/s.exec(name) ?? [];
        return build.resolve(entry, { kind, resolveDir: runs[Number(index)]?.absWorkingDir });
      });
    },
  };
}

/** What the run would have given alone. Nothing when it met a warning, or a module that another run had loaded. */
function shareOf(whole: Bundle, runs: readonly Run[], index: number): Bundle | undefined {
  const { absWorkingDir: dir, entryPoints, inject = [] } = runs[index] as Run;
  const absolute = (name: string): string => path.resolve((runs[0] as Run).absWorkingDir, name);
  const names = new Map<string, string>();
  const renamed = (name: string): string => {
    const known =
      names.get(name) ?? (GENERATED.test(name) ? name.replace(MARK, "") : toPosix(path.relative(dir, absolute(name))));
    names.set(name, known);
    return known;
  };
  const withNames = <Import extends { path: string; external?: boolean }>(imports: Import[]): Import[] =>
    imports.map((each) => (each.external ? each : { ...each, path: renamed(each.path) }));
  const isOwn = (input: string): boolean => {
    if (GENERATED.test(input))
      return input.endsWith(`?run-${index}`) || inject.includes(input) || input.startsWith("(disabled)");
    const owner = ownerOf(runs, absolute(input));
    return owner === index || (owner < 0 && input.includes("node_modules/"));
  };

  const files = entryPoints.flatMap(({ out }) => [".out", ".out.map"].map((end) => path.join(dir, out + end)));
  const outputs = Object.entries(whole.metafile.outputs).filter(([name]) => files.includes(absolute(name)));
  const reached = new Set(outputs.flatMap(([, { entryPoint }]) => entryPoint ?? []));
  const metafile: Metafile = { inputs: {}, outputs: {} };
  for (const name of reached) {
    const input = whole.metafile.inputs[name];
    if (!input || !isOwn(name)) return undefined;
    metafile.inputs[renamed(name)] = { ...input, imports: withNames(input.imports) };
    for (const each of input.imports) if (!each.external) reached.add(each.path);
  }
  // A warning from a run's own callback names its file from that run's folder.
  const isWarned = whole.warnings.some(({ location: at }) => !at || reached.has(at.file) || at.file in metafile.inputs);
  if (isWarned || outputs.length !== files.length) return undefined;
  for (const [name, output] of outputs) {
    const inputs = Object.entries(output.inputs).map(([input, size]) => [renamed(input), size]);
    metafile.outputs[renamed(name)] = { ...output, inputs: Object.fromEntries(inputs) };
  }
  const outputFiles = whole.outputFiles.filter((file) => files.includes(file.path));
  return { ...whole, warnings: [], metafile, outputFiles };
}

export function bundleAlone(run: Run): Promise<Bundle> {
  return bundleWithEsbuild({ ...run, outdir: run.absWorkingDir, write: false, metafile: true });
}

/** Nothing after an error, which each run must then find and word by itself. */
function bundleTogether(runs: readonly Run[]): Promise<Bundle | undefined> {
  const first = runs[0] as Run;
  const { root } = path.parse(first.absWorkingDir);
  const entryPoints = runs.flatMap(({ absWorkingDir, entryPoints }, index) =>
    entryPoints.map((entry) => ({ in: `run:${index}:${entry.in}`, out: path.join(absWorkingDir, entry.out) })),
  );
  const plugins = runs.flatMap(({ plugins }, index) => plugins.map((plugin) => confined(plugin, runs, index)));
  return bundleWithEsbuild({
    ...first,
    entryPoints,
    plugins: [entriesOf(runs), ...plugins],
    outdir: root,
    write: false,
    metafile: true,
  }).catch(() => undefined);
}

interface Batch {
  settings: string;
  runs: Run[];
  whole: Promise<Bundle | undefined>;
}

const gathering = new Set<Batch>();

function newBatch(settings: string): Batch {
  const runs: Run[] = [];
  const whole = Promise.resolve().then(() => {
    gathering.delete(batch);
    return runs.length > 1 ? bundleTogether(runs) : undefined;
  });
  const batch = { settings, runs, whole };
  gathering.add(batch);
  return batch;
}

/** Runs that are asked for at the same moment, in separate folders and with the same settings, become one. */
export async function bundleSharing(run: Run): Promise<Bundle> {
  const { absWorkingDir: dir, entryPoints: _entries, plugins: _plugins, ...rest } = run;
  const settings = JSON.stringify([path.parse(dir).root, rest]);
  const isApart = ({ absWorkingDir: other }: Run): boolean => !isInside(other, dir) && !isInside(dir, other);
  const batch =
    [...gathering].find((each) => each.settings === settings && each.runs.every(isApart)) ?? newBatch(settings);
  const index = batch.runs.push(run) - 1;
  const whole = await batch.whole;
  return (whole && shareOf(whole, batch.runs, index)) ?? bundleAlone(run);
}
