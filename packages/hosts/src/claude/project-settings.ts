import { claudeStyleEntries, type ProjectSettings } from "@hostpack/host-kit";

/** Claude Code 2.1.358. */
export const projectSettings: ProjectSettings = {
  files: [".claude/settings.json"],
  rejects: ["comments or trailing commas"],
  entries: claudeStyleEntries,
  steps: ["Start claude in the repository, and trust the folder.", "For a later run without a terminal, set CLAUDE_CODE_SYNC_PLUGIN_INSTALL=1."],
};
