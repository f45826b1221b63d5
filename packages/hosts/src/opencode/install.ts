import os from "node:os";
import path from "node:path";
import { type HostInstaller, SERVER_ENTRY } from "@hostpack/host-kit";
import { AS_BUN, bunFlags, withNode } from "./as-node";
import { PROJECT_VARIABLE } from "./layout";
import { CONFIG_FOLDER, configuredPlugins, configurePlugin, removePlugin } from "./user-config";

function configFolder(): string {
  const { [CONFIG_FOLDER.variable]: moved, XDG_CONFIG_HOME: base } = process.env;
  return moved || (base ? path.join(base, "opencode") : path.join(os.homedir(), CONFIG_FOLDER.name));
}

/** Both versions load a folder that the user's config names, so one entry serves a machine that has both. */
export const installer: HostInstaller = {
  readState: async () => ({ marketplaces: [], plugins: configuredPlugins(configFolder()) }),
  install: ({ name, folder }) => [
    {
      does: `list ${folder} among the plugins of the config in ${configFolder()}`,
      run: () => configurePlugin(configFolder(), name, folder),
    },
  ],
  uninstall: ({ name }) => [
    {
      does: `take ${name} out of the plugins of the config in ${configFolder()}`,
      run: () => removePlugin(configFolder(), name),
    },
  ],
  copies: false,
  reload: "start OpenCode again, and in version 2 run `opencode service restart`",
  serverLaunch({ args: [script] }, { root, data, project, program = "opencode" }) {
    const isOwn = script === `\${PLUGIN_ROOT}/${SERVER_ENTRY}`;
    const own = isOwn && { ...AS_BUN, [PROJECT_VARIABLE]: project };
    return {
      command: isOwn ? [program, ...bunFlags(root)] : undefined,
      cwd: project,
      env: { ...process.env, ...withNode(root, program, process.env), ...own },
      placeholders: { ...process.env, PLUGIN_ROOT: root, PLUGIN_DATA: data },
    };
  },
};
