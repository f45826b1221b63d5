import type { ServerHost } from "@hostpack/core";
import {
  type DecodedEvent,
  type HookCodec,
  type HookFacts,
  isObject,
  type Json,
  type JsonObject,
  type Payload,
  type ToolCall,
} from "@hostpack/core";
import {
  absolutePaths,
  blockDecision,
  decodeEvent,
  describeCall,
  kindOf,
  mcpCall,
  optionalText,
  permissionAnswer,
  withSpecificOutput,
} from "@hostpack/host-kit/runtime";
import { CLAUDE_SETTINGS } from "./settings-source";
import { CLAUDE_TOOLS } from "./tool-names";

function toolCall(facts: HookFacts, name: string, input: Payload, cwd: string): ToolCall {
  // Monitor can also watch a socket, and then runs nothing.
  const kind = name === "Monitor" && !input.command ? "other" : kindOf(CLAUDE_TOOLS, name);
  if (kind === "edit" || kind === "read") {
    return { kind, name, input, paths: absolutePaths(cwd, [input.file_path, input.notebook_path]) };
  }
  return mcpCall(facts, name, input, /^mcp__(?:plugin_[^_]+_)?(.+?)__(.+)/s) ?? describeCall(kind, name, input);
}

function outputOf({ kind }: ToolCall, response: Payload): string | undefined {
  if (kind === "shell") return [response.stdout, response.stderr].filter(Boolean).join("\n");
  return optionalText(Object(response.file).content ?? response.result ?? response.content);
}

/** 2.1.358 ignores a replacement for a built-in tool's output unless it has that tool's own shape. */
function replacement(text: string, event?: DecodedEvent): Json {
  const response = Object(event?.raw.tool_response) as JsonObject;
  const { kind, name } = event?.tool ?? {};
  if (kind === "shell") return { stdout: text, stderr: "", interrupted: false };
  if (kind === "agent") return { ...response, content: [{ type: "text", text }] };
  if (kind === "web") return { ...response, result: text, results: [text] };
  if (name === "Grep") return { mode: "content", content: text, numFiles: 0, filenames: [] };
  if (name === "Glob") return { ...response, filenames: [text], truncated: false };
  if (kind !== "read") return text;
  const numLines = text.split("\n").length;
  const filePath = String(event?.tool?.input.file_path);
  return { type: "text", file: { filePath, content: text, numLines, startLine: 1, totalLines: numLines } };
}

export const codec: HookCodec = {
  host: "claude",
  settings: CLAUDE_SETTINGS,
  // 2.1.358 prefers the JSON when it can parse it, and falls back on stderr.
  denialText: ({ deny }) => deny,
  projectDir: (environment) => environment.CLAUDE_PROJECT_DIR,
  dataDir: (environment) => environment.CLAUDE_PLUGIN_DATA,

  decode(facts, payload) {
    const event = decodeEvent(facts, payload, toolCall);
    // The events that only this host has keep their fields as it spells them.
    if (event && facts.results.includes("raw")) return { ...payload, ...event };
    if (event?.tool && isObject(payload.tool_response)) {
      event.output = outputOf(event.tool, payload.tool_response) ?? event.output;
    }
    return event;
  },

  encode(event, result, decoded) {
    const { deny, ask, allow, rewrite, replaceOutput, keepGoing, raw } = result;
    if (raw !== undefined) return raw;
    if (event === "PreToolUse") {
      const specific = {
        permissionDecision: deny ? "deny" : ask ? "ask" : allow && "allow",
        permissionDecisionReason: deny ?? ask,
        // The host replaces the whole input.
        updatedInput: rewrite && { ...(decoded?.tool?.input as JsonObject), ...rewrite },
      };
      return withSpecificOutput(event, result, specific, undefined);
    }
    if (event === "PermissionRequest") {
      return withSpecificOutput(event, result, { decision: permissionAnswer(result) }, undefined);
    }
    if (replaceOutput !== undefined) {
      return withSpecificOutput(
        event,
        result,
        { updatedToolOutput: replacement(replaceOutput || " ", decoded) },
        undefined,
      );
    }
    return withSpecificOutput(event, result, undefined, blockDecision(deny ?? keepGoing));
  },
};

export const server: ServerHost = {
  host: "claude",
  client: "claude-code",
  settings: CLAUDE_SETTINGS,
  projectDir: (environment) => environment.CLAUDE_PROJECT_DIR,
  dataDir: (environment) => environment.CLAUDE_PLUGIN_DATA,
};
