import { claudeStyleEntries, type ProjectSettings } from "@hostpack/host-kit";

/** Copilot CLI 1.0.102. */
export const projectSettings: ProjectSettings = {
  files: [".github/copilot/settings.json"],
  rejects: ["comments or trailing commas", "a byte-order mark"],
  entries: claudeStyleEntries,
  steps: [
    "Start copilot in the repository, and trust the folder. Without a terminal, pass --trust-folder.",
    // `plugin install` would save the wait, but it enables the plugin in every project.
    "That session installs the plugin in the background. If it lacks the plugin, start another.",
  ],
};
