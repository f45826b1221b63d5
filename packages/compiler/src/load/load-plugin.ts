import type { PartLists } from "@hostpack/core";
import { type Diagnostic, error, PART_KINDS, type Part, type Plugin, partsOf } from "@hostpack/core";
import { type Program, ProgramBundler } from "../bundle/bundle-programs";
import type { HostSet } from "../hosts";
import { PART_LOADERS } from "../parts/index";
import type { PartSource } from "../parts/part-kind";
import { mainFile } from "../parts/part-kind";
import { type Discovery, discoverParts } from "../source/discover";
import { readPackageFacts } from "../source/package-facts";
import type { SourceTree } from "../source/source-tree";
import { BuildMemory } from "./build-memory";
import { checkPrograms } from "./check-programs";
import { droppedDefinitions } from "./dropped-definitions";
import { boxChoice, type Evaluation, evaluate } from "./evaluate";
import type { BoxChoice, ModuleToLoad } from "./evaluator/protocol";
import { textBoxes } from "./evaluator/protocol";
import { loadConfig, loadCopiedFiles } from "./load-config";
import { loadSettings } from "./load-settings";
import type { Loading } from "./loading";

export interface LoadOptions {
  memory?: BuildMemory;
  /** Prepare for the remote folder even without `server.url`. */
  alwaysRemote?: boolean;
}

/** A folder with a config, after its modules have run and before anyone has judged what they export. */
export interface EvaluatedFolder {
  tree: SourceTree;
  configFile: string;
  boxes: BoxChoice;
  discovery: Discovery;
  evaluation: Evaluation;
  bundler: ProgramBundler;
  /** Hooks, bins and scripts, by source file. */
  programs: ReadonlyMap<string, Program | undefined>;
  allTools: Program | undefined;
}

export interface LoadedPlugin {
  plugin: Plugin;
  hosts: HostSet;
  tree: SourceTree;
  sources: readonly PartSource[];
  programs: EvaluatedFolder["programs"];
  /** The program that holds exactly these tools. */
  toolsProgram(tools: readonly Part[]): Promise<Program | undefined>;
  diagnostics: Diagnostic[];
}

/** Evaluates and bundles at once: a bundle does not depend on what its module exports. */
export async function evaluateFolder(
  tree: SourceTree,
  configFile: string,
  { memory = new BuildMemory(), alwaysRemote }: LoadOptions,
): Promise<EvaluatedFolder> {
  const boxes = boxChoice(alwaysRemote);
  const discovery = discoverParts(tree);
  const { parts } = discovery;
  const modules = parts.flatMap(({ kind, name, code }): ModuleToLoad[] =>
    code && !PART_LOADERS[kind].isScript ? [{ file: code, kind, name }] : [],
  );
  const files = parts.flatMap((part) => PART_LOADERS[part.kind].programs?.(part) ?? []);
  const tools = modules.filter(({ kind }) => kind === "tool");
  const { dir } = tree;
  const all: ModuleToLoad[] = [{ file: configFile, kind: "config", name: "" }, ...modules];
  const [evaluation, [bundler, allTools, bundles]] = await Promise.all([
    memory.keep(`evaluation of ${dir}`, all, (reads) => evaluate(dir, all, boxes, reads)),
    memory.keep(`programs of ${dir}`, [modules, files], (reads) => {
      const fresh = new ProgramBundler(dir, parts, reads);
      return Promise.all([
        fresh,
        tools.length ? fresh.bundleTools(tools) : undefined,
        fresh.bundle(files.map((file) => ({ file, isHook: file.startsWith("hooks/") }))),
      ]);
    }),
  ]);
  const programs = new Map(files.map((file, index) => [file, bundles[index]]));
  return { tree, configFile, boxes, discovery, evaluation, bundler, programs, allTools };
}

async function loadParts(loading: Loading, { parts }: Discovery): Promise<PartLists> {
  const lists: [string, Part[]][] = [];
  for (const kind of PART_KINDS) {
    const loaded = parts.filter((part) => part.kind === kind).map((part) => PART_LOADERS[kind].load(loading, part));
    lists.push([`${kind}s`, (await Promise.all(loaded)).filter((part) => part !== undefined)]);
  }
  return Object.fromEntries(lists) as PartLists;
}

function checkServerName(plugin: Plugin): Diagnostic[] {
  const hasOwnServer = plugin.tools.length > 0 || plugin.hooks.some(({ resident }) => resident);
  if (!hasOwnServer || !Object.hasOwn(plugin.mcpServers, plugin.server.name)) return [];
  const message = `The plugin's own server and an entry of mcpServers are both named ${plugin.server.name}.`;
  return [error("name-duplicate", message, "Rename the entry, or set server.name.", { file: plugin.configFile })];
}

/** Turns the source into the plugin model. It continues after an error, so that one run reports them all. */
export async function loadPlugin(folder: EvaluatedFolder): Promise<LoadedPlugin> {
  const { tree, configFile, discovery, evaluation, bundler, programs } = folder;
  const diagnostics = [...discovery.diagnostics];
  const facts = readPackageFacts(tree, diagnostics);
  // The bundler trips over a broken package.json too, and says less about it.
  const broken = diagnostics.filter(({ code }) => code === "json-invalid").map(({ file }) => file);
  const isNews = ({ code, file }: Diagnostic): boolean => code !== "syntax-error" || !broken.includes(file);
  diagnostics.push(...bundler.diagnostics.filter(isNews));
  // A module that needs a native addon cannot load either; saying so once is enough.
  const needsAddon = diagnostics.some(({ code }) => code === "native-addon");
  diagnostics.push(
    ...evaluation.diagnostics.filter((each) => isNews(each) && (!needsAddon || each.code !== "load-failed")),
  );
  const { definitions } = evaluation;
  const [config, hosts] = await loadConfig({ tree, definitions, diagnostics }, configFile);
  const loading: Loading = {
    tree,
    definitions,
    diagnostics,
    hosts,
    programs,
    textBoxes: (kind) => textBoxes(definitions.get(configFile), kind, folder.boxes),
  };
  const plugin: Plugin = {
    ...facts,
    ...config,
    ...loadCopiedFiles(loading, discovery.root),
    settings: loadSettings(loading, evaluation.settings, configFile),
    ...(await loadParts(loading, discovery)),
    unloaded: [],
  };
  const loadedFiles = new Set(partsOf(plugin).map(({ file }) => file));
  plugin.unloaded = discovery.parts
    .filter((part) => !loadedFiles.has(mainFile(part)))
    .map(({ kind, name }) => `${kind}:${name}`);
  diagnostics.push(...checkServerName(plugin), ...checkPrograms(plugin, folder), ...droppedDefinitions(folder));
  tree.gate.admitImports([...evaluation.files, ...bundler.files]);

  const subsets = new Map<string, Promise<Program | undefined>>();
  const toolsProgram = async (tools: readonly Part[]): Promise<Program | undefined> => {
    if (tools.length === plugin.tools.length) return folder.allTools;
    const key = tools.map(({ name }) => name).join();
    if (!subsets.has(key)) subsets.set(key, bundler.bundleTools(tools));
    return subsets.get(key);
  };
  return { plugin, hosts, tree, sources: discovery.parts, programs, toolsProgram, diagnostics };
}
