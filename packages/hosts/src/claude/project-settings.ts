import { claudeStyleEntries, idOf, type ProjectSettings } from "@hostpack/host-kit";

/** Claude Code 2.1.358. */
export const projectSettings: ProjectSettings = {
  files: [".claude/settings.json"],
  rejects: ["comments or trailing commas"],
  entries: claudeStyleEntries,
  steps: [
    "Start claude in the repository, and trust the folder. Once it is trusted, for runs without a terminal set CLAUDE_CODE_SYNC_PLUGIN_INSTALL=1.",
  ],
  // A session fetches the marketplace and installs nothing. The variable loads the plugin for its own run only.
  commands: ({ plugin, marketplace }) => [
    ["plugin", "install", idOf({ name: plugin, marketplace }), "--scope", "project"],
  ],
};
