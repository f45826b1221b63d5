import type { McpServer } from "@hostpack/core";
import { unknownPlaceholders } from "@hostpack/host-kit";

// Agent Plugins 1.0.0, a layout that several hosts read. Copilot CLI's adapter writes it.

export const STANDARD_MANIFEST = "plugin.json";
export const STANDARD_SERVERS = "mcp.json";

/** Codex 0.177.3 refuses to install 1.1.0, which is still a draft. */
export function standardSchema(kind: "plugin" | "mcp", version = "1.0.0"): string {
  return `https://agent-plugins.org/schemas/${version}/${kind}.schema.json`;
}

/** The placeholders and options by which a server asks for the user's variables. The standard has no way to pass them. */
export function userVariables(server: McpServer): string {
  const isLocal = server.url === undefined;
  return [
    ...unknownPlaceholders(server, isLocal ? ["PLUGIN_ROOT", "PLUGIN_DATA"] : []),
    ...(!isLocal && server.bearerTokenEnv ? ["bearerTokenEnv"] : []),
    ...(isLocal && server.passEnv?.length ? ["passEnv"] : []),
  ].join(", ");
}
