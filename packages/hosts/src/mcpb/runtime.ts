import type { ServerHost } from "@hostpack/core";
import { SETTING_PREFIX, USER_CONFIG } from "./layout";

// MCPB 2.1.2 leaves the placeholder of a setting that has no value, which would then pass for the value.
for (const [name, value] of Object.entries(process.env))
  if (name.startsWith(SETTING_PREFIX) && value?.startsWith(USER_CONFIG)) delete process.env[name];

export const server: ServerHost = {
  host: "mcpb",
  client: "claude-ai",
  settings: { prefix: SETTING_PREFIX, how: "configure <plugin> under Settings > Extensions in Claude Desktop" },
  projectDir: () => undefined,
  dataDir: () => undefined,
  withholdsEnvironment: () => true,
};
