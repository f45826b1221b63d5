import { CLAUDE_OTHER_TOOLS, CLAUDE_TOOLS } from "../../tool-names";

const words = (text: string): string[] => text.trim().split(/\s+/);

/** The events that the validator of Claude Code 2.1.358 accepts. */
export const EVENTS = words(`
  SessionStart Setup InstructionsLoaded UserPromptSubmit UserPromptExpansion PreToolUse PermissionRequest PostToolUse
  PostToolUseFailure PostToolBatch SubagentStart SubagentStop TaskCreated TaskCompleted MessageDisplay Notification
  Elicitation ElicitationResult PreCompact PostCompact PreModelSwitch WorktreeCreate Stop StopFailure SessionEnd
  CwdChanged FileChanged PostModelSwitch PermissionDenied TeammateIdle ConfigChange DirectoryAdded WorktreeRemove`);

/** The events whose matcher is held against a tool's name. */
export const TOOL_EVENTS = words("PreToolUse PostToolUse PostToolUseFailure PermissionRequest PermissionDenied");

/** The built-in tools. Only older versions have MultiEdit. */
export const TOOLS = [...Object.values(CLAUDE_TOOLS).flat(), ...words(CLAUDE_OTHER_TOOLS)]
  .filter((name) => name !== "MultiEdit")
  .sort();

export const HANDLER_KEYS = words(`
  type command args timeout if onFailure async asyncRewake rewakeMessage rewakeSummary shell once statusMessage url headers
  allowedEnvVars prompt model continueOnBlock server tool input`);

/** Skills and commands. The last line is metadata that is there for people and for other hosts. */
export const SKILL_KEYS = words(`
  name description when_to_use argument-hint arguments disable-model-invocation user-invocable allowed-tools
  disallowed-tools model effort context agent background hooks paths shell hide-from-slash-command-tool
  version license compatibility metadata author tags keywords category homepage`);

export const AGENT_KEYS = words(`
  name description tools disallowedTools model effort maxTurns skills memory background isolation color initialPrompt
  omitClaudeMd version license metadata author tags`);

/** Honoured in a user's own agents, and ignored in a plugin's. */
export const KEYS_IGNORED_IN_PLUGIN_AGENTS = words("hooks permissionMode mcpServers");

export function toolPrefix(plugin: string, server: string): string {
  return `${`mcp__plugin_${plugin}_${server}`.replace(/[^\w-]/g, "_")}__`;
}
