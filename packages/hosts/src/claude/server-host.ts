import type { ServerHost } from "@hostpack/core";
import { CLAUDE_SETTINGS } from "./settings-source";

export const claudeServerHost: ServerHost = {
  host: "claude",
  client: "claude-code",
  settings: CLAUDE_SETTINGS,
  projectDir: (environment) => environment.CLAUDE_PROJECT_DIR,
  dataDir: (environment) => environment.CLAUDE_PLUGIN_DATA,
};
