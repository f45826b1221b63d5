// This file ships inside every box. There, hostpack/host has only the helpers for codecs.
import {
  absolutePaths,
  blockDecision,
  decodeEvent,
  describeCall,
  kindOf,
  mcpCall,
  permissionAnswer,
  responseText,
  searchCall,
  withHome,
  withSpecificOutput,
} from "hostpack/host";

/** The built-in tools of Qwen Code 0.24.4, by kind. */
export const TOOLS = {
  shell: ["run_shell_command", "monitor"],
  edit: ["write_file", "edit", "notebook_edit"],
  read: ["read_file", "zoom_image"],
  search: ["grep_search", "glob"],
  web: ["web_fetch", "web_search"],
  skill: ["skill"],
  agent: ["agent"],
};

/** @type {import("hostpack/host").ToolCallReader} */
function toolCall(facts, name, input, cwd) {
  const kind = kindOf(TOOLS, name);
  if (kind === "edit" || kind === "read") {
    return { kind, name, input, paths: absolutePaths(cwd, [input.file_path, input.notebook_path]) };
  }
  if (kind === "search") return searchCall(name, input, cwd, [input.path], withHome);
  // A long name is cut, and may have lost the mark between its server and its tool.
  return mcpCall(facts, name, input, /^mcp__(.+?)(?:__(.+))?$/s) ?? describeCall(kind, name, input);
}

/** @type {import("hostpack/host").HookCodec} */
export const codec = {
  host: "qwen",
  timeoutFailsOpen: true,
  denialText: ({ deny }) => deny,
  projectDir: (environment) => environment.QWEN_PROJECT_DIR,
  dataDir: () => undefined,

  decode(facts, payload) {
    // It also fires this event after each tool's result. Only what the user typed has submitted_prompt.
    if (facts.event === "UserPromptSubmit" && payload.submitted_prompt === undefined) return undefined;
    const event = decodeEvent(facts, payload, toolCall);
    if (event?.event === "PostToolUse") event.output = responseText(Object(payload.tool_response).llmContent);
    return event;
  },

  encode(event, result) {
    const { deny, ask, allow, rewrite, replaceOutput, keepGoing } = result;
    if (event === "PreToolUse") {
      // The build refuses a rewrite that it can see. One that it cannot see must not let the original call run.
      const refusal = deny ?? (rewrite && "A hook wanted to change this call, which Qwen Code cannot do.");
      const permissionDecision = refusal ? "deny" : ask ? "ask" : allow && "allow";
      return withSpecificOutput(event, result, { permissionDecision, permissionDecisionReason: refusal ?? ask }, {});
    }
    if (event === "PermissionRequest") {
      return withSpecificOutput(event, result, { decision: permissionAnswer(result) }, {});
    }
    const replaced = replaceOutput === undefined ? undefined : { continue: false, stopReason: replaceOutput || " " };
    return withSpecificOutput(event, result, {}, replaced ?? blockDecision(deny ?? keepGoing));
  },
};

/** @type {import("hostpack/host").ServerHost} */
export const server = {
  host: "qwen",
  client: "qwen-cli-mcp-client",
  // It starts a server in the project's folder.
  projectDir: () => process.cwd(),
  dataDir: () => undefined,
};
