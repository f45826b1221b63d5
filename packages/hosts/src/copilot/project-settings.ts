import { claudeStyleEntries, type ProjectSettings } from "@hostpack/host-kit";

/** Copilot CLI 1.0.102. */
export const projectSettings: ProjectSettings = {
  files: [".github/copilot/settings.json"],
  rejects: ["comments or trailing commas", "a byte-order mark"],
  entries: claudeStyleEntries,
  steps: ["Start copilot in the repository, and trust the folder. Without a terminal, pass --trust-folder."],
};
