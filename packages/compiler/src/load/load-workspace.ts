import fs from "node:fs";
import path from "node:path";
import {
  type CheckOptions,
  compareText,
  type Diagnostic,
  DiagnosticError,
  error,
  type Marketplace,
  type Person,
} from "@hostpack/core";
import { didYouMean } from "@hostpack/text";
import { reportProgress } from "../progress";
import { toPerson } from "../source/package-facts";
import { CONFIG_FILES } from "../source/paths";
import { SourceTree } from "../source/source-tree";
import { findWorkspaceRoot } from "../source/workspace-root";
import { checkOptions } from "./check-options";
import { type EvaluatedFolder, evaluateFolder, type LoadOptions } from "./evaluate-folder";
import { findPluginFolders, partsAtRoot } from "./find-members";
import { type LoadedPlugin, loadPlugin } from "./load-plugin";
import { codeOptions, originOf } from "./loading";
import { marketplaceOptions } from "./option-schemas";

/** One plugin, or a marketplace of them. */
export interface Workspace {
  isMarketplace: boolean;
  marketplace: Marketplace;
  check: CheckOptions;
  /** `folder` is relative to the workspace, and empty for a plugin on its own. */
  plugins: (LoadedPlugin & { folder: string })[];
  /** Those that are about no single plugin. */
  diagnostics: Diagnostic[];
}

/** Plugins that start to load at the same moment share the runs of the bundler, whose memory grows with their number. */
const BUNDLED_TOGETHER = 16;

export function findConfig(dir: string): string | undefined {
  return CONFIG_FILES.find((name) => fs.existsSync(path.join(dir, name)));
}

export function inFolder(folder: string, diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return diagnostics.map((each) => (folder ? { ...each, file: path.posix.join(folder, each.file ?? "") } : each));
}

function requireConfig(dir: string): string {
  const configFile = findConfig(dir);
  if (configFile) return configFile;
  const isFolder = fs.statSync(dir, { throwIfNoEntry: false })?.isDirectory();
  const nearMiss = isFolder && fs.readdirSync(dir).find((name) => didYouMean(name, CONFIG_FILES));
  const fix = nearMiss
    ? `Rename ${nearMiss} to ${CONFIG_FILES[0]}.`
    : "Give the plugin's folder, or start one with: hostpack init";
  throw new DiagnosticError(
    error("config-missing", isFolder ? `There is no ${CONFIG_FILES[0]} in ${dir}.` : `${dir} is not a folder.`, fix),
  );
}

async function loadMembers(
  root: SourceTree,
  folders: readonly string[],
  diagnostics: Diagnostic[],
  how: LoadOptions,
): Promise<Workspace["plugins"]> {
  const plugins: Workspace["plugins"] = [];
  const queue = [...folders];
  let done = 0;
  const load = async (folder: string): Promise<void> => {
    const pluginDir = fs.realpathSync(root.absolute(folder));
    try {
      const evaluated = await evaluateFolder(root.member(pluginDir), requireConfig(pluginDir), how);
      plugins.push({ ...(await loadPlugin(evaluated)), folder });
    } catch (thrown) {
      if (!(thrown instanceof DiagnosticError)) throw thrown;
      diagnostics.push(...inFolder(folder, thrown.diagnostics));
    }
    reportProgress({ stage: "Loading plugins", done: ++done, total: folders.length });
  };
  const work = async (): Promise<void> => {
    while (queue.length) await Promise.all(queue.splice(0, BUNDLED_TOGETHER).map(load));
  };
  // One group is bundled while the other is evaluated.
  await Promise.all([work(), work()]);
  return plugins.sort((a, b) => compareText(a.folder, b.folder));
}

async function loadMarketplace(
  { tree, configFile, discovery, evaluation }: EvaluatedFolder,
  how: LoadOptions,
): Promise<Workspace> {
  const diagnostics: Diagnostic[] = [];
  const loading = { tree, definitions: evaluation.definitions, diagnostics };
  const given = codeOptions(loading, configFile, "marketplace");
  const options = checkOptions(marketplaceOptions, given, originOf(loading, configFile), diagnostics);
  if (!options) throw new DiagnosticError(...diagnostics);

  diagnostics.push(...partsAtRoot(discovery, evaluation.definitions));
  const where = { file: configFile, line: originOf(loading, configFile).lineOf(["plugins"]) };
  const folders = await findPluginFolders(tree.dir, options.plugins, where, diagnostics);
  const plugins = await loadMembers(tree, folders, diagnostics, how);
  for (const { plugin, folder } of plugins) {
    const first = plugins.find((other) => other.plugin.name === plugin.name);
    // A plugin whose config failed has a stand-in's name and no description.
    if (!first || first.folder === folder || !plugin.description) continue;
    const message = `${first.folder} and ${folder} are both the plugin "${plugin.name}".`;
    diagnostics.push(error("name-duplicate", message, "Rename one.", { file: `${folder}/${plugin.configFile}` }));
  }
  const owner = toPerson(options.owner) as Person;
  const marketplace = { name: options.name, owner, description: options.description ?? `Plugins by ${owner.name}.` };
  return { isMarketplace: true, marketplace, check: options.check ?? {}, plugins, diagnostics };
}

/** Loads the plugin or marketplace in `given`. Throws a `DiagnosticError` when there is nothing to go on with. */
export async function loadWorkspace(given: string, how: LoadOptions = {}): Promise<Workspace> {
  const configFile = requireConfig(given);
  const dir = fs.realpathSync(given);
  const folder = await evaluateFolder(new SourceTree(dir, findWorkspaceRoot(dir)), configFile, how);
  const definition = folder.evaluation.definitions.get(configFile);
  if (Object(definition).kind === "marketplace") return loadMarketplace(folder, how);
  // With no config to say what this folder is, and no parts, anything more would be noise.
  if (!folder.evaluation.definitions.has(configFile) && !folder.discovery.parts.length) {
    throw new DiagnosticError(...folder.evaluation.diagnostics);
  }
  const loaded = await loadPlugin(folder);
  const { name, description, author, check } = loaded.plugin;
  const marketplace = { name, description, owner: author ?? { name } };
  return { isMarketplace: false, marketplace, check, plugins: [{ ...loaded, folder: "" }], diagnostics: [] };
}
