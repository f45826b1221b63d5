import type { HostInstaller, PluginId } from "@hostpack/host-kit";
import { readListing } from "./listing";

/** Pi 1.10.0 has no marketplaces, and loads a folder in place. */
export const piInstaller: HostInstaller = {
  readState: async ({ run }) => ({ marketplaces: [], plugins: readListing(await run(["list"])) }),
  install: ({ folder }, installed) => [
    // It knows a package by its source, and would load both.
    ...(installed?.source && installed.marketplace === "" ? [["remove", installed.source]] : []),
    ["install", folder],
  ],
  uninstall: ({ name, source = name }: PluginId & { source?: string }) => [["remove", source]],
  copies: false,
  reload: "run /reload, or start a new session",
  serverLaunch: (_server, { root, data, project }) => ({
    cwd: project,
    env: process.env,
    placeholders: { ...process.env, PLUGIN_ROOT: root, PLUGIN_DATA: data },
  }),
};
