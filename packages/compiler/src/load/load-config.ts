import fs from "node:fs";
import path from "node:path";
import { BOX_NAMES, type BoxFile, type BoxName, error, type JsonObject, type Plugin } from "@hostpack/core";
import type { Entry } from "../source/source-tree";
import { checkOptions } from "./check-options";
import { blocksOf, codeOptions, type Loading, originOf } from "./loading";
import { pluginOptions } from "./option-schemas";

/** Fixed for good, so that a box added later never breaks a build. */
const DEFAULT_BOXES: BoxName[] = ["claude", "codex", "agent-plugins"];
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
>;

function readIcon(loading: Loading, configFile: string, icon: string): BoxFile | undefined {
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

/** A config with faults gives way to a stand-in, so that the parts are still checked in the same run. */
export function loadConfig(loading: Loading, configFile: string): Config {
  const given = codeOptions(loading, configFile, "plugin");
  const checked = given && checkOptions(pluginOptions, given, originOf(loading, configFile), loading.diagnostics);
  const options = checked ?? { name: "plugin", description: "" };
  const { name, description, displayName, icon, boxes, server, mcpServers = {}, extensions = {}, check = {} } = options;
  const servers = Object.entries(mcpServers).map(([key, each]) => [key, { ...each, blocks: blocksOf(each) }]);
  return {
    ...{ name, description, displayName, configFile, check },
    icon: icon ? readIcon(loading, configFile, icon) : undefined,
    boxes: BOX_NAMES.filter((box) => (boxes ?? DEFAULT_BOXES).includes(box)),
    server: { ...server, name: server?.name ?? name },
    mcpServers: Object.fromEntries(servers),
    extensions: extensions as Record<string, JsonObject>,
    blocks: blocksOf(options),
  };
}

/** The files that are copied as they are: the root's documents, `public/` and `native/<box>/`. */
export function loadCopiedFiles(
  { tree }: Loading,
  root: readonly Entry[],
): Pick<Plugin, "publicFiles" | "nativeFiles"> {
  const hasFolder = (name: string): boolean =>
    root.some((entry) => entry.name === name && tree.mayFollow(name) && entry.isFolder);
  const fromPublic = hasFolder("public") ? tree.shipFolder("public") : [];
  // A README in public/ is the one for users, where the root's is for contributors.
  const documents = root
    .filter(
      ({ name, isFolder }) =>
        !isFolder &&
        ROOT_DOCUMENT.test(name) &&
        !fromPublic.some((file) => file.path.toLowerCase() === name.toLowerCase()),
    )
    .flatMap(({ name }) => tree.ship(name, name, { plain: true }));
  const native = hasFolder("native")
    ? tree.list("native").filter(({ name, isFolder }) => isFolder && BOX_NAMES.includes(name as BoxName))
    : [];
  return {
    publicFiles: [...documents, ...fromPublic],
    nativeFiles: Object.fromEntries(native.map((entry) => [entry.name, tree.shipFolder(entry.path)])),
  };
}
