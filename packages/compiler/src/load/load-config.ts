import fs from "node:fs";
import path from "node:path";
import { type BoxFile, type BoxName, DiagnosticError, error, type JsonObject, type Plugin } from "@hostpack/core";
import { didYouMean } from "@hostpack/text";
import { DEFAULT_HOSTS, type HostSet } from "../hosts";
import type { Library } from "../source/libraries";
import { isHelper } from "../source/paths";
import type { Entry } from "../source/source-tree";
import { checkOptions } from "./check-options";
import { boxNameOf } from "./evaluator/protocol";
import { loadHosts } from "./load-hosts";
import type { Loading } from "./loading";
import { blocksOf, type ConfigLoading, codeOptions, originOf } from "./loading";
import { pluginOptions } from "./option-schemas";

export const ROOT_DOCUMENT = /^(readme|licen[cs]e|changelog|notice)(\.(md|txt))?$/i;

type Config = Pick<
  Plugin,
  | "name"
  | "description"
  | "displayName"
  | "configFile"
  | "icon"
  | "boxes"
  | "server"
  | "mcpServers"
  | "extensions"
  | "blocks"
  | "check"
  | "markdownSpeaks"
  | "whenNodeIsMissing"
>;

function readIcon(loading: ConfigLoading, configFile: string, icon: string): BoxFile | undefined {
  const file = path.posix.normalize(icon.replaceAll("\\", "/"));
  if (fs.statSync(loading.tree.absolute(file), { throwIfNoEntry: false })?.isFile()) {
    return loading.tree.ship(file, `icon${path.extname(file).toLowerCase()}`, { plain: true })[0];
  }
  const where = { file: configFile, line: originOf(loading, configFile).lineOf(["icon"]) };
  loading.diagnostics.push(
    error("option-invalid", `The icon ${icon} does not exist.`, "Give its path from the plugin's folder.", where),
  );
  return undefined;
}

/** A config with errors is replaced by a placeholder, so that the parts are still checked in the same run. */
export async function loadConfig(
  loading: ConfigLoading,
  configFile: string,
  libraries: readonly Library[],
): Promise<[Config, HostSet]> {
  const given = codeOptions(loading, configFile, "plugin");
  const faults = loading.diagnostics.length;
  let hosts = await loadHosts(loading, configFile, given?.boxes);
  // A library's parts may name the hosts that its own config imports.
  for (const file of libraries.flatMap((library) => library.configFile ?? [])) {
    const boxes: unknown[] = [Object(loading.definitions.get(file)).boxes].flat();
    hosts = await loadHosts(
      loading,
      file,
      boxes.filter((box) => !hosts.names.includes(Object(box).name)),
      hosts,
    );
  }
  const named = Array.isArray(given?.boxes) ? { ...given, boxes: given.boxes.map(boxNameOf) } : given;
  // Without one of its adapters, every option that names that host would be reported too.
  if (loading.diagnostics.length > faults) throw new DiagnosticError(...loading.diagnostics);
  const checked =
    named && checkOptions(pluginOptions(hosts), named, originOf(loading, configFile), loading.diagnostics);
  const options = checked ?? { name: "plugin", description: "" };
  loading.tree.gate.allow(checked?.allowSecrets ?? []);
  const { name, description, displayName, icon, boxes, server, mcpServers = {}, extensions = {}, check = {} } = options;
  const servers = Object.entries(mcpServers).map(([key, each]) => [key, { ...each, blocks: blocksOf(hosts, each) }]);
  const config = {
    ...{ name, description, displayName, configFile, check },
    markdownSpeaks: options.markdownSpeaks,
    whenNodeIsMissing: options.whenNodeIsMissing ?? "deny",
    icon: icon ? readIcon(loading, configFile, icon) : undefined,
    boxes: hosts.boxNames.filter((box) => (boxes ?? DEFAULT_HOSTS.boxNames).includes(box)),
    server: { ...server, name: server?.name ?? name },
    mcpServers: Object.fromEntries(servers),
    extensions: extensions as Record<string, JsonObject>,
    blocks: blocksOf(hosts, options),
  };
  return [config, hosts];
}

/** The files that are copied as they are: the root's documents, `public/`, libraries' too, and `native/<box>/`. */
export function loadCopiedFiles(
  { tree, hosts: { boxNames }, diagnostics }: Loading,
  root: readonly Entry[],
  libraries: readonly Library[],
): Pick<Plugin, "publicFiles" | "nativeFiles"> {
  const hasFolder = (name: string): boolean =>
    root.some((entry) => entry.name === name && tree.mayFollow(name) && entry.isFolder);
  const fromLibraries = [...new Map(libraries.map(({ folder, root }) => [folder, root])).values()]
    .flat()
    .filter(({ name, isFolder }) => name === "public" && isFolder)
    .flatMap((entry) => tree.shipFolder(entry.path, (file) => !ROOT_DOCUMENT.test(file)));
  const fromPublic = [...(hasFolder("public") ? tree.shipFolder("public") : []), ...fromLibraries];
  // A README in public/ is the one for users, where the root's is for contributors.
  const documents = root
    .filter(
      ({ name, isFolder }) =>
        !isFolder &&
        ROOT_DOCUMENT.test(name) &&
        !fromPublic.some((file) => file.path.toLowerCase() === name.toLowerCase()),
    )
    .flatMap(({ name }) => tree.ship(name, name, { plain: true }));
  const native = (hasFolder("native") ? tree.list("native") : []).filter(({ name, path, isFolder }) => {
    if (boxNames.includes(name as BoxName)) return isFolder;
    if (!isHelper(name) && !/^readme/i.test(name)) {
      const fix = didYouMean(name, boxNames) ?? `The boxes are ${boxNames.join(", ")}.`;
      diagnostics.push(error("folder-misspelt", `There is no box named ${name}.`, fix, { file: path }));
    }
    return false;
  });
  return {
    publicFiles: [...documents, ...fromPublic],
    nativeFiles: Object.fromEntries(native.map((entry) => [entry.name, tree.shipFolder(entry.path)])),
  };
}
