import fs from "node:fs";
import { HOME_DATA_FOLDER, type JsonObject, type Payload } from "@hostpack/core";
import { asObject, asText } from "@hostpack/host-kit/read";
import type {
  Delivery,
  Ended,
  Handler,
  HookReading,
  HostSimulator,
  NeutralCall,
  NeutralEvent,
} from "@hostpack/host-kit/testing";
import { endedBadly, expand, parseObject, testsAs } from "@hostpack/host-kit/testing";
import { CURSOR_EVENTS, HOOKS_FILE, LOCAL_PLUGINS, SERVERS_FILE } from "../layout";

const SHELL_DEFAULTS: Payload = { cwd: "", timeout: 30_000 };

/** Without what only this host adds to a call, so that one expectation fits every host. */
function rewriteOf(input: JsonObject | undefined): JsonObject | undefined {
  return input && Object.fromEntries(Object.entries(input).filter(([key, value]) => SHELL_DEFAULTS[key] !== value));
}

/** An edit arrives as a write of the file's whole new text. */
function wholeText({ path, content, oldText }: Extract<NeutralCall, { kind: "edit" }>): string {
  const before = oldText !== undefined && fs.existsSync(path) ? fs.readFileSync(path, "utf8") : undefined;
  if (before === undefined || oldText === undefined) return content;
  if (before.includes(oldText)) return before.replace(oldText, () => content);
  return before.includes(content) ? before : content;
}

function spell(call: NeutralCall, cwd: string, text: string): [name: string, input: Payload, output: Payload] {
  switch (call.kind) {
    case "shell":
      return ["Shell", { command: call.command, ...SHELL_DEFAULTS }, { output: text, exitCode: 0 }];
    case "edit":
      return ["Write", { file_path: call.path, content: wholeText(call) }, { file_path: call.path, success: true }];
    case "read":
      return ["Read", { file_path: call.path }, { file_path: call.path, content_length: text.length }];
    case "search":
      return ["Grep", { pattern: call.pattern, file_path: call.path ?? cwd }, { pattern: call.pattern, success: true }];
    case "agent":
      return ["Task", { subagent_type: call.agent, prompt: call.prompt }, { output: text }];
    case "mcp":
      return [`MCP:${call.tool}`, {}, { content: [{ type: "text", text }], isError: false }];
    default:
      return [call.kind === "other" ? call.name : call.kind, {}, { output: text }];
  }
}

function ownFields({ event, sessionId, agent, fields }: NeutralEvent): Payload {
  const stopping = { status: "completed", loop_count: fields.continued ? 1 : 0 };
  const subagent = { subagent_id: agent?.id, subagent_type: agent?.type, parent_conversation_id: sessionId };
  const byEvent: Record<string, Payload> = {
    SessionStart: { is_background_agent: false },
    SessionEnd: { reason: fields.reason },
    UserPromptSubmit: { prompt: fields.prompt, attachments: [] },
    PostToolUseFailure: { error_message: fields.error, failure_type: "error", is_interrupt: false },
    Stop: stopping,
    SubagentStart: subagent,
    SubagentStop: { ...subagent, ...stopping, summary: fields.lastMessage },
    PreCompact: { trigger: fields.trigger },
  };
  return byEvent[event] ?? {};
}

function deliver(neutral: NeutralEvent): Delivery {
  const { sessionId, cwd, tool, fields } = neutral;
  const event = CURSOR_EVENTS[neutral.event];
  const payload: Payload = {
    ...{ conversation_id: sessionId, generation_id: sessionId, session_id: sessionId, hook_event_name: event },
    ...{ model: "unknown", cursor_version: "1.0.0", workspace_roots: [cwd], user_email: null, transcript_path: null },
    ...ownFields(neutral),
  };
  if (!tool) return { event, payload };
  const [name, input, output] = spell(tool, cwd, asText(fields.output) ?? "");
  Object.assign(payload, { tool_name: name, tool_input: { ...input, ...tool.input }, tool_use_id: "test-call" });
  if (name === "Shell") payload.cwd = "";
  if (event === "postToolUse") payload.tool_output = JSON.stringify(output);
  return { event, payload, names: [name] };
}

function read(given: string, ended: Ended, handler: Handler): HookReading {
  const event = CURSOR_EVENTS[given] ?? given;
  const canBlock = event === "preToolUse" || event === "beforeSubmitPrompt";
  if (ended.exitCode === 2 && canBlock) return { deny: ended.stdout || ended.stderr };
  const reply = parseObject(ended.stdout);
  const { failClosed } = handler as { failClosed?: boolean };
  const unreadable = !reply && (ended.stdout.trim() ? "it printed no JSON" : failClosed && "it printed nothing");
  const failure = endedBadly(ended) || unreadable;
  if (failure) return { failure, deny: failClosed && canBlock ? failure : undefined };
  if (!reply) return {};

  const [reason, context] = [asText(reply.user_message) ?? "", asText(reply.additional_context)];
  if (event === "beforeSubmitPrompt") return reply.continue === false ? { deny: reason } : {};
  if (event === "sessionStart") return { context };
  if (event === "stop" || event === "subagentStop") return { keepGoing: asText(reply.followup_message) };
  if (event === "preToolUse")
    return reply.permission === "deny"
      ? { deny: reason, context }
      : { rewrite: rewriteOf(asObject(reply.updated_input)), context };
  if (event !== "postToolUse") return {};
  const blocks = asObject(reply.updated_mcp_tool_output)?.content;
  return {
    context,
    replaceOutput: Array.isArray(blocks) ? blocks.map((each) => Object(each).text).join("\n") : undefined,
  };
}

/** From the payloads of Cursor's SDK 1.5.3. Those of subagents and compaction follow its docs. */
export const cursorSimulator: HostSimulator = {
  boxes: { cursor: { hooksFile: HOOKS_FILE, mcpFile: SERVERS_FILE, settingsInFile: true } },
  clientName: "Cursor",
  folders: ({ name }) => ({ root: `${LOCAL_PLUGINS}/${name}`, data: `${HOME_DATA_FOLDER}/${name}` }),
  matches: testsAs,
  deliver,
  read,

  startHook({ command = "" }, { root, project }, { event }, user) {
    const roots = { CURSOR_PLUGIN_ROOT: root, CLAUDE_PLUGIN_ROOT: root };
    const env = { ...user, ...roots, CURSOR_PROJECT_DIR: project, CLAUDE_PROJECT_DIR: project };
    return { command: expand(command, roots), cwd: event.endsWith("Stop") ? project : root, env };
  },

  startServer({ command, args = [], env }, { root, project }, { HOME, PATH, TMPDIR, USERPROFILE, SystemRoot }) {
    const fill = (text: string): string => expand(text, { CURSOR_PLUGIN_ROOT: root });
    const passed = { HOME, PATH, TMPDIR, USERPROFILE, SystemRoot };
    return { command: fill(command), args: args.map(fill), cwd: project, env: { ...passed, ...env } };
  },
};
