import type { FoundServer } from "./read/model";

/** The host on this machine. Each call throws when it fails, hangs or answers in a form that `read` throws on. */
export interface HostProgram {
  /** Runs one of its commands, and gives what it printed: on stdout, or else on stderr. */
  run(args: readonly string[], env?: Record<string, string>): Promise<string>;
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
  /** A host without marketplaces lists its plugins with an empty one. */
  marketplace: string;
}

export interface PluginToInstall extends PluginId {
  version: string;
  /** The absolute path of its box. */
  folder: string;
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
  /** In a host without marketplaces: the folder or URL that it was installed from. */
  source?: string;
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
  /** The program and first arguments that it starts in place of the server's `command`. */
  command?: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** The values of the `${NAME}` placeholders that it fills. Absent when it leaves them as written. */
  placeholders?: NodeJS.ProcessEnv;
}

/** A change that the host has no command for, such as an edit of its config. */
export interface OwnStep {
  /** For the user, as an order: "add kit to ~/.acme/config.json". */
  does: string;
  run(): void;
}

/** A command of the host, or a step of the adapter's own. */
export type InstallStep = string[] | OwnStep;

/** How plugins get into a host and out of it. Commands are argument lists without the program's name. */
export interface HostInstaller {
  /** For an installer that never runs the host's program: the folder which shows that the host is on this machine. */
  home?(): string;
  /** `marketplace` is the one that matters, should the host be unable to list them all. */
  readState(program: HostProgram, marketplace: string): Promise<HostState>;
  /** Left out when the host has no marketplaces, and installs each plugin from its own folder. */
  marketplaces?: {
    add(folder: string): string[][];
    /** Points a marketplace at another folder, and keeps its plugins' data and settings. */
    move(name: string, folder: string): string[][];
    remove(name: string): string[][];
  };
  /** Installs or refreshes a plugin, and keeps its data and settings. `installed` is the copy that it replaces. */
  install(plugin: PluginToInstall, installed: ListedPlugin | undefined): InstallStep[];
  /** Variables for the commands of `install`, where the host would otherwise stop to ask something. */
  installEnv?: Record<string, string>;
  /** A file in the installed folder in which the host keeps the user's settings. hostpack carries it over to a new copy. */
  settingsFile?: string;
  /** Keeps the data folder. */
  uninstall(plugin: PluginId): InstallStep[];
  /** Left out when the host gives plugins none, so that they use hostpack's own. */
  dataFolder?(plugin: PluginId): string;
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
  /** `program` is the host's own. */
  serverLaunch(
    server: FoundServer,
    places: { root: string; data: string; project: string; program?: string },
  ): ServerLaunch;
}

export function idOf({ name, marketplace }: PluginId): string {
  return `${name}@${marketplace}`;
}
