import os from "node:os";
import path from "node:path";
import {
  type AddedMarketplace,
  type HostInstaller,
  type HostProgram,
  type HostState,
  idOf,
  type ListedPlugin,
} from "@hostpack/host-kit";

interface Source {
  sourceType: string;
  source: string;
}

interface MarketplaceRow {
  name: string;
  root: string;
  marketplaceSource?: Source;
}

interface PluginRow {
  name: string;
  marketplaceName: string;
  marketplaceSource?: Source;
  version: string;
  enabled: boolean;
}

interface HookList {
  data: { hooks: { pluginId?: string; enabled: boolean; trustStatus: string }[] }[];
}

interface ConfigAnswer {
  config: { marketplaces?: Record<string, { source?: string }>; plugins?: Record<string, { enabled?: boolean }> };
}

const SERVER_VARIABLES = ["HOME", "PATH", "LANG", "TERM", "TMPDIR", "USER"];

function pluginsFolder(...steps: string[]): string {
  return path.join(process.env.CODEX_HOME || path.join(os.homedir(), ".codex"), "plugins", ...steps);
}

function toMarketplace(name: string, { sourceType, source }: Source): AddedMarketplace {
  return { name, source, folder: sourceType === "local" ? source : undefined };
}

function toPlugin({ name, marketplaceName: marketplace, version, enabled }: PluginRow): ListedPlugin {
  return {
    name,
    marketplace,
    version,
    enabled,
    errors: [],
    folder: pluginsFolder("cache", marketplace, name, version),
  };
}

/**
 * Once any marketplace's folder is gone, 0.177.3 fails both lists. It names the missing ones, and can still list one
 * other marketplace.
 */
async function readAroundBroken({ query }: HostProgram, wanted: string, failure: Error): Promise<HostState> {
  const broken = [...failure.message.matchAll(/- `([^`]+)` at (.+?): /g)].map(([, name = "", source = ""]) =>
    toMarketplace(name, { sourceType: "local", source }),
  );
  if (!broken.length) throw failure;
  const unlisted = broken.map(({ name }) => name);
  if (unlisted.includes(wanted)) return { marketplaces: broken, plugins: [], unlisted };
  return query(
    ["plugin", "list", "--json", "--available", "--marketplace", wanted],
    ({ installed, available }: Record<"installed" | "available", PluginRow[]>) => {
      const source = [...installed, ...available][0]?.marketplaceSource;
      const marketplaces = [...broken, ...(source ? [toMarketplace(wanted, source)] : [])];
      return { marketplaces, plugins: installed.map(toPlugin), unlisted };
    },
  );
}

function askAppServer<Answer, Result>(
  { converse }: HostProgram,
  request: { method: string; params: object },
  read: (answer: Answer) => Result,
): Promise<Result> {
  const messages = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "hostpack", version: "1" } } },
    { method: "initialized" },
    { id: 2, ...request },
  ];
  return converse(["app-server"], messages, read);
}

/** 0.177.3 lists a marketplace under its catalogue's name of today, and removes it only by the name that it first had. */
function withFormerName(program: HostProgram, state: HostState, listed: AddedMarketplace): Promise<HostState> {
  return askAppServer(program, { method: "config/read", params: {} }, ({ config }: ConfigAnswer) => {
    const { marketplaces = {}, plugins = {} } = config;
    const name = Object.keys(marketplaces).find((each) => marketplaces[each]?.source === listed.source);
    if (!name || Object.hasOwn(marketplaces, listed.name)) return state;
    const stranded = Object.entries(plugins)
      .filter(([id]) => id.endsWith(`@${name}`))
      .map(([id, { enabled = true }]) => ({ name: id.slice(0, -name.length - 1), enabled }));
    return {
      marketplaces: state.marketplaces.map((each) => (each === listed ? { ...each, name } : each)),
      plugins: [...state.plugins, ...stranded.map((each) => ({ ...each, marketplace: name, version: "", errors: [] }))],
    };
  });
}

async function readState(program: HostProgram, wanted: string): Promise<HostState> {
  const state = await readLists(program, wanted);
  const listed = state.marketplaces.find(({ name, folder }) => name === wanted && folder);
  const mayBeRenamed = listed && !state.unlisted && !state.plugins.some(({ marketplace }) => marketplace === wanted);
  return mayBeRenamed ? withFormerName(program, state, listed) : state;
}

async function readLists(program: HostProgram, wanted: string): Promise<HostState> {
  try {
    return {
      marketplaces: await program.query(
        ["plugin", "marketplace", "list", "--json"],
        ({ marketplaces }: { marketplaces: MarketplaceRow[] }) =>
          marketplaces.map(({ name, root, marketplaceSource }) =>
            toMarketplace(name, marketplaceSource ?? { sourceType: "local", source: root }),
          ),
      ),
      plugins: await program.query(["plugin", "list", "--json"], ({ installed }: { installed: PluginRow[] }) =>
        installed.map(toPlugin),
      ),
    };
  } catch (thrown) {
    return readAroundBroken(program, wanted, thrown as Error);
  }
}

/** Only its app server tells whether a hook is trusted. */
function pluginsAwaitingApproval(program: HostProgram): Promise<string[]> {
  return askAppServer(program, { method: "hooks/list", params: { cwds: [process.cwd()] } }, ({ data }: HookList) =>
    data
      .flatMap(({ hooks }) => hooks)
      .filter(({ enabled, trustStatus }) => !enabled || !["trusted", "managed"].includes(trustStatus))
      .flatMap(({ pluginId }) => pluginId ?? []),
  );
}

/** Codex 0.177.3 runs a copy of each plugin, which `plugin add` makes afresh even at the same version. */
export const codexInstaller: HostInstaller = {
  readState,
  marketplaces: {
    add: (folder) => [["plugin", "marketplace", "add", folder]],
    move: (name, folder) => [
      ["plugin", "marketplace", "remove", name],
      ["plugin", "marketplace", "add", folder],
    ],
    remove: (name) => [["plugin", "marketplace", "remove", name]],
  },
  install: (plugin) => [["plugin", "add", idOf(plugin)]],
  uninstall: (plugin) => [["plugin", "remove", idOf(plugin)]],
  dataFolder: ({ name, marketplace }) => pluginsFolder("data", `${name}-${marketplace}`),
  uninstallLoses: "the plugin's table in config.toml, with any tool approvals in it",
  copies: true,
  reload: "start a new session",
  approval: {
    how: "Start codex and review them with /hooks. It asks again after any change to the plugin's files.",
    waiting: pluginsAwaitingApproval,
  },
  serverLaunch({ value: { cwd, env_vars: asked } }, { root, project }) {
    const passed = [...SERVER_VARIABLES, ...(Array.isArray(asked) ? asked : [])];
    // Its list for Windows has not been observed.
    const variables = Object.entries(process.env).filter(
      ([name]) => process.platform === "win32" || passed.includes(name),
    );
    return { cwd: typeof cwd === "string" ? path.resolve(root, cwd) : project, env: Object.fromEntries(variables) };
  },
};
