import { claudeStyleEntries, type ProjectSettings } from "@hostpack/host-kit";

/** Claude Code 2.1.358. */
export const projectSettings: ProjectSettings = {
  files: [".claude/settings.json"],
  entries: claudeStyleEntries,
  steps: ["Start claude in the repository, and trust the folder."],
};
