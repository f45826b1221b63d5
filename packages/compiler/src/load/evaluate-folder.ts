import { type Program, ProgramBundler } from "../bundle/bundle-programs";
import { PART_LOADERS } from "../parts/index";
import type { PartSource } from "../parts/part-kind";
import { checkNames, type Discovery, discoverParts } from "../source/discover";
import { checkExceptions, type Library, takenParts } from "../source/libraries";
import type { SourceTree } from "../source/source-tree";
import { BuildMemory } from "./build-memory";
import { boxChoice, type Evaluation, evaluate } from "./evaluate";
import type { BoxChoice, ModuleToLoad } from "./evaluator/protocol";
import { librariesOf } from "./load-libraries";
import { RECORD_KINDS, withRecordsOpened } from "./records";

export interface LoadOptions {
  memory?: BuildMemory;
  /** Prepare for the remote folder even without `server.url`. */
  alwaysRemote?: boolean;
}

interface Bundled {
  bundler: ProgramBundler;
  /** Hooks, bins and scripts, by source file. */
  programs: ReadonlyMap<string, Program | undefined>;
  allTools: Program | undefined;
}

/** A folder with a config, after its modules have run and before anyone has judged what they export. */
export interface EvaluatedFolder extends Bundled {
  tree: SourceTree;
  configFile: string;
  boxes: BoxChoice;
  libraries: Library[];
  /** With the parts of records and of libraries. */
  discovery: Discovery;
  evaluation: Evaluation;
}

function modulesOf(configs: readonly string[], parts: readonly PartSource[]): ModuleToLoad[] {
  return [
    ...[...new Set(configs)].map((file): ModuleToLoad => ({ file, kind: "config", name: "" })),
    ...parts.flatMap(({ kind, name, code }): ModuleToLoad[] =>
      code && !PART_LOADERS[kind].isScript
        ? [{ file: code, kind, name, takesRecord: RECORD_KINDS.includes(kind) }]
        : [],
    ),
  ];
}

function bundleParts(memory: BuildMemory, slot: string, dir: string, parts: readonly PartSource[]): Promise<Bundled> {
  const entries = new Map(
    parts.flatMap((part) =>
      (PART_LOADERS[part.kind].programs?.(part) ?? []).map(
        (file) => [file, { file, isHook: part.kind === "hook" }] as const,
      ),
    ),
  );
  const tools = modulesOf([], parts).filter(({ kind }) => kind === "tool" || kind === "resource");
  return memory.keep(`${slot} of ${dir}`, [modulesOf([], parts), [...entries.keys()]], async (reads) => {
    const bundler = new ProgramBundler(dir, parts, reads);
    const [allTools, bundles] = await Promise.all([
      tools.length ? bundler.bundleTools(tools) : undefined,
      bundler.bundle([...entries.values()]),
    ]);
    return { bundler, allTools, programs: new Map([...entries.keys()].map((file, index) => [file, bundles[index]])) };
  });
}

/** Evaluates and bundles at once. Libraries and records show only by running the code, and then cost a second round. */
export async function evaluateFolder(
  tree: SourceTree,
  configFile: string,
  { memory = new BuildMemory(), alwaysRemote }: LoadOptions,
): Promise<EvaluatedFolder> {
  const { dir } = tree;
  const boxes = boxChoice(alwaysRemote);
  const own = discoverParts(tree);
  const { diagnostics } = own;
  const libraries: Library[] = [];
  const evaluateAll = (): Promise<Evaluation> => {
    const configs = [configFile, ...libraries.flatMap((library) => library.configFile ?? [])];
    const modules = modulesOf(configs, [...own.parts, ...takenParts(libraries)]);
    const folders = libraries.map(({ folder }) => folder);
    return memory.keep(`evaluation ${libraries.length} of ${dir}`, modules, (reads) =>
      evaluate(dir, modules, boxes, reads, folders),
    );
  };
  let [evaluation, bundled] = await Promise.all([
    evaluateAll(),
    bundleParts(memory, "programs without libraries", dir, own.parts),
  ]);
  const usedBy = (config: string | undefined, user?: Library): Library[] =>
    librariesOf({ tree, definitions: evaluation.definitions, diagnostics }, config, user);
  for (let found = usedBy(configFile); found.length; found = found.flatMap((each) => usedBy(each.configFile, each))) {
    libraries.push(...found);
    evaluation = await evaluateAll();
  }

  const open = (parts: readonly PartSource[]): PartSource[] => withRecordsOpened(parts, evaluation.definitions);
  let parts = [...open(own.parts), ...takenParts(libraries, open)];
  diagnostics.push(...checkExceptions(libraries, open));
  if (parts.some(({ inRecord, library }) => inRecord || library)) {
    parts = checkNames(parts, diagnostics);
    bundled = await bundleParts(memory, "programs", dir, parts);
  }
  return { tree, configFile, boxes, libraries, discovery: { ...own, parts }, evaluation, ...bundled };
}
