export const CURSOR_MANIFEST = ".cursor-plugin/plugin.json";
export const CURSOR_CATALOGUE = ".cursor-plugin/marketplace.json";
export const HOOKS_FILE = "hooks/hooks.json";
export const SERVERS_FILE = "mcp.json";

/** SDK 1.5.3 fills this in a skill's text, in a server's entry and for a hook. It leaves `${PLUGIN_ROOT}` as it is. */
export const ROOT = "${CURSOR_PLUGIN_ROOT}";

/** Each folder in this one, from the home folder, is loaded as a plugin. */
export const LOCAL_PLUGINS = ".cursor/plugins/local";
/** In a copy that hostpack made there: the folder that it came from. */
export const SOURCE_FILE = ".hostpack-source";

/** Cursor's name for each of hostpack's events that it has. */
export const CURSOR_EVENTS: Readonly<Record<string, string>> = {
  SessionStart: "sessionStart",
  SessionEnd: "sessionEnd",
  UserPromptSubmit: "beforeSubmitPrompt",
  PreToolUse: "preToolUse",
  PostToolUse: "postToolUse",
  PostToolUseFailure: "postToolUseFailure",
  Stop: "stop",
  SubagentStart: "subagentStart",
  SubagentStop: "subagentStop",
  PreCompact: "preCompact",
};

export function withRoot(text: string): string {
  return text.replaceAll("${PLUGIN_ROOT}", ROOT);
}

/** What Cursor calls a plugin's server. */
export function serverName(plugin: string, server: string): string {
  return `plugin-${plugin}-${server}`;
}
