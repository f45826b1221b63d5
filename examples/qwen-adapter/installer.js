// How `hostpack install`, `uninstall`, `dev` and `doctor` manage the extensions of Qwen Code 0.24.4.

/** One entry of `qwen extensions list`, which has no JSON form. Its labels are in the user's language. */
const ENTRY =
  /^(?<mark>[✓✗]) .* \((?<version>.+)\)\n(?:.*\n)*? .+?[:：] ?(?<folder>.*[\\/]extensions[\\/](?<name>[^\\/\n]+))\n(?: .+?[:：] ?(?<source>.+) \(.+\)$)?/gm;

/** @type {(listing: string) => import("hostpack/host").ListedPlugin[]} */
export function readListing(listing) {
  return [...listing.matchAll(ENTRY)].map(({ groups: { mark, name = "", version = "", folder, source } = {} }) => ({
    ...{ name, version, folder, source },
    marketplace: "",
    enabled: mark === "✓",
    errors: [],
  }));
}

/** @type {import("hostpack/host").HostInstaller} */
export const installer = {
  readState: async ({ run }) => ({ marketplaces: [], plugins: readListing(await run(["extensions", "list"])) }),
  install: ({ name, folder }, installed) => [
    // It refuses a name that it has, and `update` does nothing while the version is the same.
    ...(installed ? [["extensions", "uninstall", name]] : []),
    ["extensions", "install", folder, "--consent"],
  ],
  uninstall: ({ name }) => [["extensions", "uninstall", name]],
  copies: true,
  reload: "start a new session",
  serverLaunch: (_server, { root, project }) => ({
    cwd: project,
    env: process.env,
    placeholders: { ...process.env, CLAUDE_PLUGIN_ROOT: root, extensionPath: root, workspacePath: project },
  }),
};
