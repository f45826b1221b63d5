import os from "node:os";
import path from "node:path";
import { type AddedMarketplace, type HostInstaller, idOf, type ListedPlugin } from "@hostpack/host-kit";

interface PluginRow {
  name: string;
  marketplace?: string;
  version: string;
  enabled: boolean;
  source: string;
  installedFrom?: string;
}

function toMarketplace({ name, source }: { name: string; source: string }): AddedMarketplace {
  const folder = /^Local: (.*)/s.exec(source)?.[1];
  return { name, source: folder ?? source, folder };
}

function toPlugins({ name, marketplace = "", version, enabled, source, installedFrom }: PluginRow): ListedPlugin[] {
  const isLive = source === "live" && installedFrom !== undefined;
  // Uninstalling a plugin of a local marketplace only disables it, so the two cannot be told apart.
  if (isLive && !enabled) return [];
  const folder = isLive ? path.join(installedFrom, "agent-plugins", name) : undefined;
  return [{ name, marketplace, version, enabled, folder, errors: [] }];
}

/** Copilot CLI 1.0.102 loads the plugins of a local marketplace in place. */
export const copilotInstaller: HostInstaller = {
  readState: async ({ query }) => ({
    marketplaces: await query(["plugin", "marketplace", "list", "--json"], (rows: AddedMarketplace[]) =>
      rows.map(toMarketplace),
    ),
    plugins: await query(["plugin", "list", "--json"], (rows: PluginRow[]) => rows.flatMap(toPlugins)),
  }),
  marketplaces: {
    add: (folder) => [["plugin", "marketplace", "add", folder]],
    move: (name, folder) => [
      ["plugin", "marketplace", "remove", name, "--force"],
      ["plugin", "marketplace", "add", folder],
    ],
    remove: (name) => [["plugin", "marketplace", "remove", name]],
  },
  install: (plugin) => [["plugin", "install", idOf(plugin)]],
  uninstall: (plugin) => [["plugin", "uninstall", idOf(plugin)]],
  dataFolder: ({ name, marketplace }) =>
    path.join(process.env.COPILOT_HOME || path.join(os.homedir(), ".copilot"), "plugin-data", marketplace, name),
  copies: false,
  reload: "start a new session",
  serverLaunch({ value: { cwd } }, { root, data }) {
    const env = { ...process.env, PLUGIN_ROOT: root, PLUGIN_DATA: data };
    const given = typeof cwd === "string" ? cwd : ".";
    const folder = given.replace("${PLUGIN_ROOT}", () => root).replace("${PLUGIN_DATA}", () => data);
    return { cwd: path.resolve(root, folder), env, placeholders: env };
  },
};
