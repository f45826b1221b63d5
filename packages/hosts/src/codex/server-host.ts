import type { ServerHost } from "@hostpack/core";

const SANDBOX_STATE = "codex/sandbox-state-meta";
const CACHED_ROOT = /^(.*[\\/]plugins)([\\/])cache[\\/]([^\\/]+)[\\/]([^\\/]+)[\\/][^\\/]+$/;

export const codexServerHost: ServerHost = {
  host: "codex",
  client: "codex-mcp-client",
  // 0.177.3 names the project only to a server that declares this.
  capabilities: { experimental: { [SANDBOX_STATE]: {} } },

  projectDir(_environment, meta) {
    const folder: unknown = Object(meta[SANDBOX_STATE]).sandboxCwd;
    if (typeof folder !== "string" || !folder.startsWith("file:")) return undefined;
    return (require("node:url") as typeof import("node:url")).fileURLToPath(folder);
  },

  // From its own box, 0.177.3 tells a server of no data folder. The hooks' is found from where the plugin is cached.
  dataDir: (environment, root) =>
    environment.PLUGIN_DATA ?? (CACHED_ROOT.test(root) ? root.replace(CACHED_ROOT, "$1$2data$2$4-$3") : undefined),

  // PLUGIN_DATA is set only in the Agent Plugins layout, which has no way to ask for the user's variables.
  withholdsEnvironment: (environment) => environment.PLUGIN_DATA !== undefined,
};
