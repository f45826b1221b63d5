import type { PartLists } from "@hostpack/core";
import { type Diagnostic, error, PART_KINDS, type Part, type Plugin, partsOf, servedParts } from "@hostpack/core";
import type { Program } from "../bundle/bundle-programs";
import type { HostSet } from "../hosts";
import { PART_LOADERS } from "../parts/index";
import type { PartSource } from "../parts/part-kind";

import type { Discovery } from "../source/discover";
import type { Library } from "../source/libraries";
import { readPackageFacts } from "../source/package-facts";
import type { SourceTree } from "../source/source-tree";

import { checkPrograms } from "./check-programs";
import { droppedDefinitions } from "./dropped-definitions";
import type { EvaluatedFolder } from "./evaluate-folder";
import { textBoxes } from "./evaluator/protocol";
import { loadConfig, loadCopiedFiles } from "./load-config";
import { loadSettings } from "./load-settings";
import { loadStates } from "./load-states";
import type { Loading } from "./loading";
import { loadMember } from "./records";

export interface LoadedPlugin {
  plugin: Plugin;
  hosts: HostSet;
  tree: SourceTree;
  sources: readonly PartSource[];
  libraries: readonly Library[];
  programs: EvaluatedFolder["programs"];
  /** The program that holds exactly these tools and resources. */
  toolsProgram(tools: readonly Part[]): Promise<Program | undefined>;
  diagnostics: Diagnostic[];
}

async function loadParts(loading: Loading, { parts }: Discovery): Promise<PartLists> {
  const lists: [string, Part[]][] = [];
  for (const kind of PART_KINDS) {
    const { load } = PART_LOADERS[kind];
    const loaded = parts
      .filter((part) => part.kind === kind)
      .map((part) => (part.inRecord ? loadMember(loading, part, (alone) => load(alone, part)) : load(loading, part)));
    lists.push([`${kind}s`, (await Promise.all(loaded)).filter((part) => part !== undefined)]);
  }
  return Object.fromEntries(lists) as PartLists;
}

function checkServerName(plugin: Plugin): Diagnostic[] {
  const hasOwnServer = servedParts(plugin).length > 0 || plugin.hooks.some(({ resident }) => resident);
  if (!hasOwnServer || !Object.hasOwn(plugin.mcpServers, plugin.server.name)) return [];
  const message = `The plugin's own server and an entry of mcpServers are both named ${plugin.server.name}.`;
  return [error("name-duplicate", message, "Rename the entry, or set server.name.", { file: plugin.configFile })];
}

/** Turns the source into the plugin model. It continues after an error, so that one run reports them all. */
export async function loadPlugin(folder: EvaluatedFolder): Promise<LoadedPlugin> {
  const { tree, configFile, libraries, discovery, evaluation, bundler, programs } = folder;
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
  const [config, hosts] = await loadConfig({ tree, definitions, diagnostics }, configFile, libraries);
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
    ...loadCopiedFiles(loading, discovery.root, libraries),
    settings: loadSettings(loading, evaluation.settings, configFile),
    states: loadStates(loading, evaluation.states, folder.allTools, configFile),
    toolsReadProjectDir: !!folder.allTools?.code.includes("projectDir"),
    ...(await loadParts(loading, discovery)),
    unloaded: [],
  };
  const idOf = ({ kind, name }: Pick<Part, "kind" | "name">): string => `${kind}:${name}`;
  const loaded = new Set(partsOf(plugin).map(idOf));
  plugin.unloaded = discovery.parts.map(idOf).filter((id) => !loaded.has(id));
  diagnostics.push(...checkServerName(plugin), ...checkPrograms(plugin, folder), ...droppedDefinitions(folder));
  tree.gate.admitImports([...evaluation.files, ...bundler.files]);

  const subsets = new Map<string, Promise<Program | undefined>>();
  const toolsProgram = async (tools: readonly Part[]): Promise<Program | undefined> => {
    if (tools.length === servedParts(plugin).length) return folder.allTools;
    const key = tools.map(idOf).join();
    if (!subsets.has(key)) subsets.set(key, bundler.bundleTools(tools));
    return subsets.get(key);
  };
  return { plugin, hosts, tree, sources: discovery.parts, libraries, programs, toolsProgram, diagnostics };
}
