import { idOf, listsPluginOf, type ProjectSettings } from "@hostpack/host-kit";

/** Codex 0.177.3. */
export const projectSettings: ProjectSettings = {
  files: [".codex/config.toml"],
  entries: ({ source, marketplace, plugin, isSource }) => [
    {
      section: "marketplaces",
      place: marketplace,
      value: { source_type: "git", source },
      accepts: (found) => isSource(Object(found).source),
      isNeeded: ({ plugins }) => listsPluginOf(plugins, marketplace),
    },
    {
      section: "plugins",
      place: idOf({ name: plugin, marketplace }),
      value: { enabled: true },
      accepts: (found) => Object(found).enabled !== false,
    },
  ],
  steps: ["Start codex in the repository, and trust the folder. Without a terminal, pass --trust."],
  // A session installs the plugin in the background: it starts without it, and a short one ends first.
  commands: ({ marketplace }) => [["plugin", "marketplace", "upgrade", marketplace]],
};
