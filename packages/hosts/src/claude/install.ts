import os from "node:os";
import path from "node:path";
import { type AddedMarketplace, type HostInstaller, idOf, type ListedPlugin } from "@hostpack/host-kit";

interface MarketplaceRow {
  name: string;
  source: string;
  path?: string;
  url?: string;
  repo?: string;
}

interface PluginRow {
  id: string;
  version: string;
  scope: string;
  enabled: boolean;
  installPath?: string;
  readFromFolder?: string;
  projectPath?: string;
  errors?: string[];
}

function toMarketplace({ name, source, path: folder, url, repo }: MarketplaceRow): AddedMarketplace {
  return { name, source: url ?? repo ?? folder ?? source, folder: source === "directory" ? folder : undefined };
}

function toPlugin({ id, version, scope, enabled, projectPath, errors = [], ...row }: PluginRow): ListedPlugin {
  const [name = "", marketplace = ""] = id.split("@");
  const narrower = scope === "user" ? undefined : (projectPath ?? `the ${scope} scope`);
  return {
    name,
    marketplace,
    version,
    enabled,
    errors,
    scope: narrower,
    folder: row.readFromFolder ?? row.installPath,
  };
}

/** Claude Code 2.1.358 loads the plugins of a local marketplace in place. */
export const claudeInstaller: HostInstaller = {
  readState: async ({ query }) => ({
    marketplaces: await query(["plugin", "marketplace", "list", "--json"], (rows: MarketplaceRow[]) =>
      rows.map(toMarketplace),
    ),
    plugins: await query(["plugin", "list", "--json"], (rows: PluginRow[]) => rows.map(toPlugin)),
  }),
  marketplaces: {
    add: (folder) => [["plugin", "marketplace", "add", folder]],
    // Adding the marketplace again points it at the new folder. Removing it first would delete its plugins' settings,
    // secrets and data.
    move: (_name, folder) => [["plugin", "marketplace", "add", folder]],
    remove: (name) => [["plugin", "marketplace", "remove", name]],
  },
  install: (plugin, installed) => [
    ["plugin", "install", idOf(plugin)],
    // Installing again leaves the recorded version as it was.
    ...(installed && installed.version !== plugin.version
      ? [["plugin", "update", idOf(plugin), "--scope", "user"]]
      : []),
  ],
  uninstall: (plugin) => [["plugin", "uninstall", idOf(plugin), "--keep-data"]],
  dataFolder: ({ name, marketplace }) =>
    path.join(
      process.env.CLAUDE_CONFIG_DIR || path.join(os.homedir(), ".claude"),
      "plugins/data",
      `${name}-${marketplace}`.replace(/[^\w-]/g, "-"),
    ),
  uninstallLoses: "the settings and secrets that it stores for the plugin",
  copies: false,
  reload: "run /reload-plugins, or start a new session",
  serverLaunch(_server, { root, data, project }) {
    const env = { ...process.env, CLAUDE_PLUGIN_ROOT: root, CLAUDE_PLUGIN_DATA: data, CLAUDE_PROJECT_DIR: project };
    return { cwd: project, env, placeholders: env };
  },
};
