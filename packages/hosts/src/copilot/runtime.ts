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
  searchCall,
  unlessEmpty,
} from "@hostpack/host-kit/runtime";
import { patchIn } from "./changes";
import { useUsersSession } from "./session";
import { COPILOT_TOOLS, OUTPUT_READERS, PROJECT_KEY, SESSION_KEY } from "./tool-names";

export { changes } from "./changes";
export { lastMessage, transcript } from "./transcript";

/** str_replace_editor arrives as Edit, also when it only views. So does `edit`, which would ignore a stray `command`. */
function onlyViews(name: string, input: Payload): boolean {
  const isView = input.command === "view" && Object.keys(input).every((key) => /^(command|path|view_range)$/.test(key));
  return isView && (name === "Edit" || name === "str_replace_editor");
}

/** 1.0.102 opens each path as it is written, so `~` is a folder's name. */
function toolCall(facts: HookFacts, name: string, input: Payload, cwd: string): ToolCall {
  const kind = onlyViews(name, input) ? "read" : kindOf(COPILOT_TOOLS, name);
  if (kind === "search") return searchCall(name, input, cwd, [input.paths, input.path]);
  if (kind === "edit" || kind === "read") {
    const patched = patchPaths(patchIn(input));
    return { kind, name, input, paths: absolutePaths(cwd, [input.path, input.file_path, ...patched]) };
  }
  // Such a call does not say which command it is about.
  if (facts.event.startsWith("PostToolUse") && OUTPUT_READERS.includes(name))
    return { kind: "shell", name, input, command: "" };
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
  // PermissionRequest has no matcher, so every tool arrives there.
  knows: ({ kind }, event) => kind !== "other" || event === "PermissionRequest",
  projectDir: (environment) => environment.COPILOT_PROJECT_DIR,
  dataDir: (environment) => environment.COPILOT_PLUGIN_DATA,

  decode(facts, payload) {
    const spelled = respell(payload);
    const event = decodeEvent(facts, spelled, toolCall);
    if (!event) return undefined;
    event.raw = payload;
    if (typeof payload.parent_agent_id === "string") useUsersSession(event, payload.parent_agent_id);
    if (!payload.tool_result || facts.event !== "PostToolUseFailure") return event;
    // The host counts a command that exits non-zero as a success, so a failure hook listens to those too, and keeps these.
    const output = optionalText(spelled.tool_response) ?? "";
    const failed = event.tool?.kind === "shell" && /exit code -?[1-9]\d*>$/.test(output.slice(-40).trimEnd());
    return failed ? { ...event, error: output } : undefined;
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
  // See caller-hook.ts. A CLAUDE_PROJECT_DIR in its environment would be inherited, and may be another project's.
  projectDir: (_environment, meta) => optionalText(meta[PROJECT_KEY]),
  // A subagent's call names no session, and goes to the server that was started for the user's.
  caller: (environment, meta) => ({
    sessionId: optionalText(meta[SESSION_KEY]) ?? environment.COPILOT_AGENT_SESSION_ID,
  }),
  dataDir: (environment) => environment.PLUGIN_DATA,
};
