import type { ServerHost } from "@hostpack/core";

export const copilotServerHost: ServerHost = {
  host: "copilot",
  client: "copilot-cli",
  // 1.0.102 gives none. A CLAUDE_PROJECT_DIR in its environment would be inherited, and may be another project's.
  projectDir: () => undefined,
  dataDir: (environment) => environment.PLUGIN_DATA,
};
