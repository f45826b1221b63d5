import type { HookCodec, HookFacts, JsonObject, Payload, ServerHost, ToolCall } from "@hostpack/core";
import {
  absolutePaths,
  blockDecision,
  decodeEvent,
  describeCall,
  kindOf,
  mcpCall,
  optionalText,
  patchPaths,
  permissionAnswer,
  unlessEmpty,
} from "@hostpack/host-kit/runtime";
import { COPILOT_TOOLS } from "./tool-names";

function toolCall(facts: HookFacts, name: string, input: Payload, cwd: string): ToolCall {
  const kind = kindOf(COPILOT_TOOLS, name);
  if (kind === "edit" || kind === "read") {
    const patched = patchPaths(optionalText(input.command) ?? "");
    return { kind, name, input, paths: absolutePaths(cwd, [input.path, input.file_path, ...patched]) };
  }
  // Only MCP tools have a hyphen: `<server>-<tool>`.
  return mcpCall(facts, name, input, /^(.+?)-(.+)/s) ?? describeCall(kind, name, input);
}

/** In 1.0.102 PermissionRequest and SubagentStart keep camelCase keys, and a patch arrives as a bare string. */
function respell(payload: Payload): Payload {
  const input = payload.tool_input ?? payload.toolInput;
  return {
    session_id: payload.sessionId,
    tool_name: optionalText(payload.toolName)?.replace(/[/.]/g, "-"),
    tool_response: Object(payload.tool_result).text_result_for_llm,
    ...payload,
    tool_input: typeof input === "string" ? { command: input } : input,
  };
}

export const codec: HookCodec = {
  host: "copilot",
  timeoutFailsOpen: true,
  startsInPluginRoot: true,
  denialText: ({ deny }) => deny,
  projectDir: (environment) => environment.COPILOT_PROJECT_DIR,
  dataDir: (environment) => environment.COPILOT_PLUGIN_DATA,

  decode(facts, payload) {
    const spelled = respell(payload);
    const event = decodeEvent(facts, spelled, toolCall);
    if (!event) return undefined;
    event.raw = payload;
    if (!payload.tool_result) return event;
    // The host counts a command that exits non-zero as a success, so both post-tool hooks hear of it and one keeps it.
    const output = optionalText(spelled.tool_response) ?? "";
    const failed = event.tool?.kind === "shell" && /exit code -?[1-9]\d*>$/.test(output.slice(-40).trimEnd());
    if (failed !== (facts.event === "PostToolUseFailure")) return undefined;
    return failed ? { ...event, error: output } : event;
  },

  encode(event, result, decoded) {
    const { deny, ask, allow, rewrite, replaceOutput, keepGoing, context } = result;
    if (event === "PermissionRequest") return permissionAnswer(result);
    const additionalContext = context || undefined;
    if (event === "PreToolUse") {
      const input = rewrite && { ...(decoded?.tool?.input as JsonObject), ...rewrite };
      return unlessEmpty({
        permissionDecision: deny ? "deny" : ask ? "ask" : allow && "allow",
        permissionDecisionReason: deny ?? ask,
        modifiedArgs: typeof decoded?.raw.tool_input === "string" ? input?.command : input,
        additionalContext,
      });
    }
    const modifiedResult =
      replaceOutput === undefined ? undefined : { resultType: "success", textResultForLlm: replaceOutput || " " };
    return unlessEmpty({ ...blockDecision(deny ?? keepGoing), modifiedResult, additionalContext });
  },
};

export const server: ServerHost = {
  host: "copilot",
  client: "copilot-cli",
  // 1.0.102 gives none. A CLAUDE_PROJECT_DIR in its environment would be inherited, and may be another project's.
  projectDir: () => undefined,
  dataDir: (environment) => environment.PLUGIN_DATA,
};
