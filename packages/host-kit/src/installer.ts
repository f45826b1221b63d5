import type { FoundServer } from "./read/model";

/** The host on this machine. Both calls throw when it fails, hangs or answers in a form that `read` throws on. */
export interface HostProgram {
  /** Runs one of its commands, and gives the JSON that it printed to `read`. */
  query<Answer, Result>(args: readonly string[], read: (answer: Answer) => Result): Promise<Result>;
  /** Sends JSON-RPC messages to one of its commands, and gives the result of the last to `read`. */
  converse<Answer, Result>(
    args: readonly string[],
    messages: readonly object[],
    read: (answer: Answer) => Result,
  ): Promise<Result>;
}

export interface PluginId {
  name: string;
  marketplace: string;
}

export interface AddedMarketplace {
  name: string;
  /** For the user: its folder, repository or URL. */
  source: string;
  /** Only for one that was added from a folder. */
  folder?: string;
}

export interface ListedPlugin extends PluginId {
  version: string;
  enabled: boolean;
  /** The folder from which the host loads it. */
  folder?: string;
  /** Set when it is installed for something narrower than the user, such as one project. hostpack leaves those alone. */
  scope?: string;
  /** Why the host cannot load it, in the host's words. */
  errors: string[];
}

export interface HostState {
  marketplaces: AddedMarketplace[];
  plugins: ListedPlugin[];
  /** Marketplaces whose installed plugins the host could not list. */
  unlisted?: string[];
}

export interface ServerLaunch {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** The values of the `${NAME}` placeholders that it fills. Absent when it leaves them as written. */
  placeholders?: NodeJS.ProcessEnv;
}

/** How plugins get into a host and out of it. Commands are argument lists without the program's name. */
export interface HostInstaller {
  /** `marketplace` is the one that matters, should the host be unable to list them all. */
  readState(program: HostProgram, marketplace: string): Promise<HostState>;
  addMarketplace(folder: string): string[][];
  /** Points a marketplace at another folder, and keeps its plugins' data and settings. */
  moveMarketplace(name: string, folder: string): string[][];
  removeMarketplace(name: string): string[][];
  /** Installs or refreshes a plugin, and keeps its data and settings. */
  install(id: string, version: string, installed: ListedPlugin | undefined): string[][];
  /** Keeps the data folder. */
  uninstall(id: string): string[][];
  dataFolder(plugin: PluginId): string;
  /** What else the host deletes when it uninstalls a plugin. */
  uninstallLoses?: string;
  /** True when it runs a copy, which a new build reaches only by installing again. */
  copies: boolean;
  /** What makes a running host load a changed plugin: an instruction without its full stop. */
  reload: string;
  /** For a host that runs no hook until the user approves them. */
  approval?: {
    how: string;
    /** The ids of the plugins that have a hook which it would skip. */
    waiting(program: HostProgram): Promise<string[]>;
  };
  serverLaunch(server: FoundServer, folders: { root: string; data: string; project: string }): ServerLaunch;
}

export function idOf({ name, marketplace }: PluginId): string {
  return `${name}@${marketplace}`;
}
