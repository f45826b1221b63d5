import { type JsonObject, RESIDENT_TOOL } from "@hostpack/core";

const COMMON = ["hook_event_name", "session_id", "transcript_path", "cwd", "permission_mode", "agent_id", "agent_type"];
const TOOL = ["tool_name", "tool_use_id", "tool_input"];
const STOP = ["stop_hook_active", "last_assistant_message"];
/** The fields that are not text, which 2.1.358 hands over as JSON in a string. */
const JSON_FIELDS = ["tool_input", "tool_response", "stop_hook_active"];

/** The events on which 2.1.358 calls a tool as a hook, with the payload's fields to pass on. */
export const RESIDENT_FIELDS: Record<string, readonly string[]> = {
  UserPromptSubmit: ["prompt"],
  PreToolUse: TOOL,
  PermissionRequest: TOOL,
  PostToolUse: [...TOOL, "tool_response"],
  PostToolUseFailure: [...TOOL, "error"],
  Stop: STOP,
  SubagentStart: [],
  SubagentStop: STOP,
};

export function residentHandler(plugin: string, server: string, hook: { name: string; event: string }): JsonObject {
  const fields = [...COMMON, ...(RESIDENT_FIELDS[hook.event] ?? [])];
  const templates = (json: boolean): JsonObject =>
    Object.fromEntries(
      fields.filter((field) => JSON_FIELDS.includes(field) === json).map((field) => [field, `\${${field}}`]),
    );
  return {
    type: "mcp_tool",
    server: `plugin:${plugin}:${server}`,
    tool: RESIDENT_TOOL,
    input: { hook: hook.name, text: templates(false), json: templates(true) },
  };
}
