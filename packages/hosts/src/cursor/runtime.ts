import type {
  EditEvent,
  FileChange,
  HookCodec,
  HookFacts,
  JsonObject,
  Payload,
  ServerHost,
  ToolCall,
} from "@hostpack/core";
import {
  absolutePaths,
  decodeEvent,
  deleteChange,
  describeCall,
  editedFile,
  kindOf,
  searchCall,
  writeChange,
} from "@hostpack/host-kit/runtime";
import { cursorMcpCall, fromGuest, withoutQuestion } from "../claude/guests";
import { CURSOR_TOOLS } from "./tool-names";

function toolCall(facts: HookFacts, name: string, input: Payload, cwd: string): ToolCall {
  const kind = kindOf(CURSOR_TOOLS, name);
  if (kind === "search") return searchCall(name, input, cwd, [input.file_path]);
  if (kind === "edit" || kind === "read") return { kind, name, input, paths: absolutePaths(cwd, [input.file_path]) };
  return cursorMcpCall(facts, name, input) ?? describeCall(kind, name, input);
}

export function changes(event: EditEvent): FileChange[] {
  const { name, input } = event.tool;
  const path = editedFile(event);
  return [name === "Delete" ? deleteChange(event, path) : writeChange(event, path, input.content)];
}

/** It also fires a failure after a hook's denial, and a stop after the user's interruption or an error. Other hosts do not. */
function isNotOurs({ event }: HookFacts, { failure_type, status }: Payload): boolean {
  if (event === "PostToolUseFailure") return failure_type === "permission_denied";
  return event === "Stop" && (status === "aborted" || status === "error");
}

export const codec: HookCodec = {
  host: "cursor",
  startsInPluginRoot: true,
  projectDir: (environment) => environment.CURSOR_PROJECT_DIR,
  dataDir: () => undefined,

  decode(facts, raw) {
    if (isNotOurs(facts, raw)) return undefined;
    // The claude box meets these payloads too, and respells them in the same way.
    const respelt = fromGuest({ cursor_version: "", ...raw });
    const payload = {
      ...respelt,
      session_id: raw.parent_conversation_id ?? raw.session_id ?? raw.conversation_id,
      agent_id: facts.event.startsWith("Subagent") ? raw.subagent_id || raw.conversation_id : undefined,
      agent_type: raw.subagent_type,
      tool_response: Object(respelt?.tool_response).stdout ?? respelt?.tool_response,
      last_assistant_message: raw.summary,
    };
    const event = decodeEvent(facts, payload, toolCall);
    return event && { ...event, raw };
  },

  // Under `failClosed` an empty answer is a failure, so there is always an object. A denial exits with 0, since after
  // exit 2 the user is shown the JSON as it is.
  encode(event, result, decoded) {
    const { deny, rewrite, replaceOutput, keepGoing, context } = withoutQuestion(result);
    if (event === "UserPromptSubmit") return { continue: deny === undefined, user_message: deny };
    const isMcp = decoded?.tool?.kind === "mcp" || !decoded;
    return {
      // The model gets `user_message` in SDK 1.5.3, and `agent_message` by the docs.
      ...(deny === undefined
        ? { updated_input: rewrite && { ...(decoded?.tool?.input as JsonObject), ...rewrite } }
        : { permission: "deny", user_message: deny, agent_message: deny }),
      updated_mcp_tool_output:
        isMcp && replaceOutput !== undefined ? { content: [{ type: "text", text: replaceOutput }] } : undefined,
      additional_context: (/^(SessionStart|P\w+ToolUse)$/.test(event) && context) || undefined,
      followup_message: keepGoing,
    };
  },
};

export const server: ServerHost = {
  host: "cursor",
  client: "Cursor",
  // It starts a server in the project, and offers no roots.
  projectDir: () => process.cwd(),
  dataDir: () => undefined,
  withholdsEnvironment: () => true,
};
