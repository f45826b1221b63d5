import type { HostSettings } from "@hostpack/core";

/** Hooks get these variables from the host; `.mcp.json` asks for the same ones for the server. */
export const CLAUDE_SETTINGS: HostSettings = {
  prefix: "CLAUDE_PLUGIN_OPTION_",
  how: "run /plugin configure <plugin> in Claude Code",
};
