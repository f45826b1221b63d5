// Other hosts install this box, or run the hooks of Claude Code's plugins, with payloads of their own.
import {
  type CheckedResult,
  type DecodedEvent,
  type HookFacts,
  isObject,
  type JsonObject,
  type Payload,
  type ToolCall,
} from "@hostpack/core";
import { optionalText } from "@hostpack/host-kit/runtime";

/** On each line, the names of Cursor (SDK 1.5.3), then of Qwen Code 0.24.4, then of Droid 0.215.0, where Claude Code's differ. */
export const GUEST_TOOLS = {
  shell: ["Shell", "run_shell_command", "Execute"],
  edit: ["Delete", "write_file", "edit", "notebook_edit", "Create"],
  read: ["read_file"],
  search: ["List", "grep_search", "glob", "LS"],
  web: ["web_fetch", "web_search", "FetchUrl"],
  skill: ["skill"],
  agent: ["agent"],
} as const;

/** What a matcher must name too: Droid translates no matcher, and Cursor has no name of Claude Code's for Delete. */
export const GUEST_MATCHERS = { shell: ["Execute"], edit: ["Create", "Delete"], web: ["FetchUrl"] } as const;

export function isCursor(payload: Payload | undefined): boolean {
  return payload?.cursor_version !== undefined;
}

function isQwenOutput(response: unknown): response is Payload {
  return isObject(response) && "llmContent" in response;
}

/** Cursor gives no server's name. It stays empty unless the hook names that tool. */
export function cursorMcpCall({ mcpTools = {} }: HookFacts, name: string, input: Payload): ToolCall | undefined {
  if (!name.startsWith("MCP:")) return undefined;
  const tool = name.slice(4);
  return {
    kind: "mcp",
    name,
    input,
    tool,
    server: Object.values(mcpTools).find((each) => each[1] === tool)?.[0] ?? "",
  };
}

function cursorOutput(text: unknown): unknown {
  try {
    const output = JSON.parse(String(text));
    return typeof output.output === "string" ? { stdout: output.output } : output;
  } catch {
    return text;
  }
}

/** The payload as Claude Code would spell it. Nothing for an event that Claude Code would not fire. */
export function fromGuest(payload: Payload): Payload | undefined {
  // Qwen Code also fires UserPromptSubmit after each tool result.
  if (payload.prompt === "" && payload.timestamp) return undefined;
  TOOL_OUTPUT: if (isQwenOutput(payload.tool_response))
    return { ...payload, tool_response: payload.tool_response.llmContent };
  if (!isCursor(payload)) return payload;
  // On Windows a root is spelt as in a URL: /c:/project.
  const root = optionalText(Object(payload.workspace_roots)[0])?.replace(/^\/(?=[a-z]:)/i, "");
  const respelt: Payload = { ...payload, cwd: payload.cwd || root || process.env.CURSOR_PROJECT_DIR };
  TOOL_OUTPUT: {
    respelt.tool_response = cursorOutput(payload.tool_output);
    respelt.error = payload.error_message;
  }
  ENDINGS: respelt.stop_hook_active = Number(payload.loop_count) > 0;
  return respelt;
}

/** Cursor runs the tool when it is told to ask. */
export function withoutQuestion({ ask, ...result }: CheckedResult): CheckedResult {
  return ask ? { ...result, deny: `${ask} (This needs the user's approval, and Cursor cannot ask for it.)` } : result;
}

/** What a guest needs beside Claude Code's form of the answer. */
export function guestFields(event: string, result: CheckedResult, decoded: DecodedEvent | undefined): JsonObject {
  const { deny, rewrite, replaceOutput, keepGoing, context } = result;
  TOOL_OUTPUT: if (replaceOutput !== undefined && isQwenOutput(decoded?.raw.tool_response))
    return { continue: false, stopReason: replaceOutput || " " };
  if (!isCursor(decoded?.raw)) return {};
  return {
    // It takes the denial of a tool in Claude Code's form.
    ...(deny && event === "UserPromptSubmit" && { continue: false, user_message: deny }),
    updated_input: rewrite && { ...(decoded?.tool?.input as JsonObject), ...rewrite },
    updated_mcp_tool_output:
      replaceOutput === undefined ? undefined : { content: [{ type: "text", text: replaceOutput }] },
    additional_context: context || undefined,
    followup_message: keepGoing,
  };
}
