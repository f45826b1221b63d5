import type { HostInstaller, ListedPlugin } from "@hostpack/host-kit";

/** The JSON form would print the user's secret settings. */
export const LIST_EXTENSIONS = ["extensions", "list"];

/** Reads what Gemini CLI 0.72.0 prints for that, which it does on stderr. */
export function readListing(listing: string): (ListedPlugin & { servers: string[] })[] {
  return listing.split(/^(?=[✓✗] )/m).flatMap((entry) => {
    const [, mark, name, version] = /^([✓✗]) (\S+) \((.+)\)$/m.exec(entry) ?? [];
    if (!name || !version) return [];
    const folder = /^ Path: (.+)$/m.exec(entry)?.[1];
    const source = /^ Source: (.+) \(Type: [\w-]+\)$/m.exec(entry)?.[1];
    const servers = /^ MCP servers:((?:\r?\n {2}.+)*)/m.exec(entry)?.[1]?.match(/\S.*/g) ?? [];
    return [{ name, version, folder, source, servers, marketplace: "", enabled: mark === "✓", errors: [] }];
  });
}

export function installCommands(name: string, folder: string, isInstalled: boolean): string[][] {
  // It refuses a name that it has, and `update` does nothing while the version is the same.
  return [
    ...(isInstalled ? [["extensions", "uninstall", name]] : []),
    ["extensions", "install", folder, "--consent", "--skip-settings"],
  ];
}

/** Without this it asks whether to trust the build's folder. It holds for one command, and adds no folder to the user's list. */
export const TRUSTING = { GEMINI_CLI_TRUST_WORKSPACE: "true" };

export const geminiInstaller: HostInstaller = {
  readState: async ({ run }) => ({ marketplaces: [], plugins: readListing(await run(LIST_EXTENSIONS)) }),
  install: ({ name, folder }, installed) => installCommands(name, folder, !!installed),
  installEnv: TRUSTING,
  settingsFile: ".env",
  uninstall: ({ name }) => [["extensions", "uninstall", name]],
  uninstallLoses: "the settings that were entered with `gemini extensions config`, apart from secrets",
  copies: true,
  reload: "start a new session",
  serverLaunch: (_server, { root, project }) => ({
    cwd: project,
    env: process.env,
    placeholders: { ...process.env, extensionPath: root, workspacePath: project },
  }),
};
