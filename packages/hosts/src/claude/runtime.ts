import type { ServerHost } from "@hostpack/core";
import {
  type CheckedResult,
  type DecodedEvent,
  type HookCodec,
  isObject,
  type Json,
  type JsonObject,
  type Payload,
  type ToolCall,
} from "@hostpack/core";
import {
  blockDecision,
  decodeEvent,
  optionalText,
  permissionAnswer,
  unlessEmpty,
  withSpecificOutput,
} from "@hostpack/host-kit/runtime";
import { fromGuest, guestFields, isCursor, withoutQuestion } from "./guests";
import { CLAUDE_SETTINGS } from "./settings-source";
import { knows, toolCall } from "./tool-call";

export { bridge } from "./bridge/index";
export { changes } from "./changes";
export { transcript } from "./transcript";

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

function answer(event: string, result: CheckedResult, decoded?: DecodedEvent): JsonObject | undefined {
  const { deny, ask, allow, rewrite, replaceOutput, keepGoing } = result;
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
  TOOL_OUTPUT: if (replaceOutput !== undefined) {
    return withSpecificOutput(
      event,
      result,
      { updatedToolOutput: replacement(replaceOutput || " ", decoded) },
      undefined,
    );
  }
  return withSpecificOutput(event, result, undefined, blockDecision(deny ?? keepGoing));
}

export const codec: HookCodec = {
  host: "claude",
  settings: CLAUDE_SETTINGS,
  // 2.1.358 prefers the JSON when it can parse it, and falls back on stderr. After exit 2 Cursor shows the JSON as it is.
  denialText: ({ deny }, _facts, decoded) => (isCursor(decoded?.raw) ? undefined : deny),
  knows,
  projectDir: (environment) => environment.CLAUDE_PROJECT_DIR,
  dataDir: (environment) => environment.CLAUDE_PLUGIN_DATA,

  decode(facts, raw) {
    const payload = fromGuest(raw);
    const event = payload && decodeEvent(facts, payload, toolCall);
    if (!event) return undefined;
    event.raw = raw;
    // The events that only this host has keep their fields as it spells them.
    if (facts.results.includes("raw")) return { ...payload, ...event };
    TOOL_OUTPUT: if (event.tool && isObject(payload.tool_response)) {
      event.output = outputOf(event.tool, payload.tool_response) ?? event.output;
    }
    return event;
  },

  encode(event, given, decoded) {
    if (given.raw !== undefined) return given.raw;
    const result = isCursor(decoded?.raw) ? withoutQuestion(given) : given;
    return unlessEmpty({ ...answer(event, result, decoded), ...guestFields(event, result, decoded) });
  },
};

export const server: ServerHost = {
  host: "claude",
  client: "claude-code",
  caller: (_environment, meta) => ({ callId: optionalText(meta["claudecode/toolUseId"]) }),
  settings: CLAUDE_SETTINGS,
  projectDir: (environment) => environment.CLAUDE_PROJECT_DIR,
  dataDir: (environment) => environment.CLAUDE_PLUGIN_DATA,
};
