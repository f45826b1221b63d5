import { join } from "node:path";
import type { Payload, TranscriptEntry } from "@hostpack/core";
import { asObject, asText } from "@hostpack/host-kit/read";
import type {
  Delivery,
  Ended,
  HookReading,
  HostSimulator,
  NeutralCall,
  NeutralEvent,
} from "@hostpack/host-kit/testing";
import {
  blocked,
  commonPayload,
  endedBadly,
  expand,
  jsonLines,
  parseObject,
  permissionReading,
  preToolReading,
  settingsAsVariables,
  testsAs,
} from "@hostpack/host-kit/testing";
import { facts } from "../facts";
import { PROJECT_KEY, SESSION_KEY } from "../tool-names";

/** `native` is the name that PermissionRequest uses, and that a matcher may use too. */
function spell(call: NeutralCall): [name: string, native: string, input: Payload] {
  switch (call.kind) {
    case "shell":
      return ["Bash", "bash", { command: call.command }];
    case "edit":
      return call.oldText === undefined
        ? ["Write", "create", { path: call.path, file_text: call.content }]
        : ["Edit", "edit", { path: call.path, old_str: call.oldText, new_str: call.content }];
    case "read":
      return ["Read", "view", { path: call.path }];
    case "search":
      return ["Grep", "grep", { pattern: call.pattern, paths: call.path, glob: call.glob }];
    case "web":
      return call.url === undefined
        ? ["WebSearch", "web_search", { query: call.query }]
        : ["WebFetch", "web_fetch", { url: call.url }];
    case "skill":
      return ["skill", "skill", { skill: call.skill }];
    case "agent":
      return ["Agent", "task", { agent_type: call.agent, name: "task", prompt: call.prompt, mode: "sync" }];
    case "mcp":
      return [facts.mcpToolName("", call.server, call.tool), `${call.server}/${call.tool}`, {}];
    default:
      return [call.name, call.name, {}];
  }
}

function diffOf({ path, oldText, content }: Extract<NeutralCall, { kind: "edit" }>): string {
  const marked = (mark: string, text?: string): string[] => text?.split("\n").map((line) => mark + line) ?? [];
  const lines = [...marked("-", oldText), ...marked("+", content)];
  const head = [`diff --git a${path} b${path}`, `--- a${oldText === undefined ? "/dev/null" : path}`, `+++ b${path}`];
  return ["", ...head, "@@ -1 +1 @@", ...lines, ""].join("\n");
}

function permissionRequest({ sessionId, cwd }: NeutralEvent, tool: NeutralCall): Delivery {
  const [, native, spelled] = spell(tool);
  const [toolName, input] =
    tool.kind === "edit" ? ["edit", { file_path: tool.path, diff: diffOf(tool) }] : [native, spelled];
  const payload = { hookName: "permissionRequest", sessionId, cwd, toolName, toolInput: { ...input, ...tool.input } };
  return { payload, names: [toolName] };
}

function spellEvent(neutral: NeutralEvent): Delivery {
  const { event, tool, fields, sessionId, agent } = neutral;
  const payload: Payload = commonPayload(neutral);
  if (fields.source === "startup") payload.source = "new";
  if (event === "Stop") payload.last_assistant_message = undefined;
  if (event === "SubagentStart")
    Object.assign(payload, { hook_event_name: undefined, session_id: undefined, sessionId, agentName: agent?.type });
  if (!tool) return { payload };
  if (event === "PermissionRequest") return permissionRequest(neutral, tool);

  const [name, native, input] = spell(tool);
  Object.assign(payload, { tool_name: name, tool_input: { ...input, ...tool.input } });
  const isShell = tool.kind === "shell";
  // A command that exits non-zero counts as a success.
  const isFailedCommand = isShell && event === "PostToolUseFailure";
  if (event !== "PostToolUse" && !isFailedCommand) return { payload, names: [name, native] };
  const trailer = isShell ? `\n<shellId: 0 completed with exit code ${isFailedCommand ? 1 : 0}>` : "";
  const tool_result = { result_type: "success", text_result_for_llm: `${fields.output ?? fields.error}${trailer}` };
  return {
    event: "PostToolUse",
    payload: { ...payload, hook_event_name: "PostToolUse", error: undefined, tool_result },
    names: [name, native],
  };
}

function recordOf({ role, text }: TranscriptEntry): object {
  return role === "tool"
    ? { type: "tool.execution_complete", data: { success: true, result: { content: text } } }
    : { type: `${role}.message`, data: { content: text } };
}

/** Under such a name a hook gets other keys and the tools' native names, and `hookSpecificOutput` is not read. */
const isCamelCase = (event = ""): boolean => /^[a-z]/.test(event);

function camelKeys({ hook_event_name: _, stop_hook_active, tool_input, tool_result, ...rest }: Payload): Payload {
  const renamed = (fields: Payload): Payload =>
    Object.fromEntries(
      Object.entries(fields).map(([key, value]) => [key.replace(/_(\w)/g, (_, first) => first.toUpperCase()), value]),
    );
  const result = asObject(tool_result);
  return { ...renamed(rest), stop_hook_active, toolArgs: tool_input, toolResult: result && renamed(result) };
}

function deliver(neutral: NeutralEvent): Delivery {
  const { event, sessionId, agent, transcript, home } = neutral;
  const delivery = spellEvent(neutral);
  const timestamp = new Date().toISOString();
  const file = `.copilot/session-state/${sessionId}/events.jsonl`;
  const records = [...transcript.map(recordOf), { type: "hook.start" }].map((record) => ({ ...record, timestamp }));
  const payload = {
    ...delivery.payload,
    timestamp,
    ...(agent && { agent_id: agent.id, agent_type: agent.type, parent_agent_id: sessionId }),
    // A subagent's calls have its own id for a session's.
    ...(agent && event.includes("ToolUse") && { session_id: agent.id }),
    ...(event.endsWith("Stop") && { transcript_path: join(home, file) }),
  };
  const files = { [file]: jsonLines(records) };
  if (!isCamelCase(neutral.spelling)) return { ...delivery, payload, files };
  const native = delivery.names?.at(-1);
  const camel = { ...camelKeys(payload), toolName: native, timestamp: Date.now() };
  return { event: delivery.event && "postToolUse", payload: camel, names: native ? [native] : undefined, files };
}

function read(written: string, ended: Ended): HookReading {
  const event = facts.eventName?.(written) ?? written;
  const reply = parseObject(ended.stdout) ?? {};
  const failure = endedBadly(ended);
  const context = asText(reply.additionalContext);
  if (event === "PreToolUse" && !ended.timedOut) {
    const specific = (!isCamelCase(written) && asObject(reply.hookSpecificOutput)) || {};
    const reading = preToolReading({ ...specific, ...reply });
    if (ended.exitCode === 2) return { deny: reading.deny ?? "", context };
    if (failure) return { failure, deny: reading.deny ?? failure };
    const args = reply.modifiedArgs ?? specific.updatedInput;
    const rewrite = typeof args === "string" ? { command: args } : asObject(args);
    return { ...reading, rewrite, context: context ?? asText(specific.additionalContext) };
  }
  if (failure) return { failure };
  if (event === "PermissionRequest") return permissionReading(reply);
  const reason = reply.decision === "block" ? (asText(reply.reason) ?? "") : undefined;
  if (event === "PostToolUse")
    return { context, replaceOutput: asText(asObject(reply.modifiedResult)?.textResultForLlm) ?? reason };
  return { context, ...(reason !== undefined && blocked(event, reason)) };
}

/** Copilot CLI 1.0.102. */
export const copilotSimulator: HostSimulator = {
  boxes: { "agent-plugins": { hooksFile: "com.github.copilot/hooks/hooks.json", mcpFile: "mcp.json" } },
  clientName: "copilot-cli",
  callMeta: ({ project }, { sessionId }) => ({ [PROJECT_KEY]: project, [SESSION_KEY]: sessionId }),
  folders: ({ name }) => ({
    root: `.copilot/installed-plugins/test/${name}`,
    data: `.copilot/plugin-data/test/${name}`,
  }),
  matches: (matcher, name) => testsAs(`^(?:${matcher})$`, name),
  deliver,
  read,

  startHook({ command = "", bash = command, powershell = command, exec, args = [] }, installation, _event, user) {
    const { root, data, project } = installation;
    const own = {
      ...{ PLUGIN_ROOT: root, COPILOT_PLUGIN_ROOT: root, CLAUDE_PLUGIN_ROOT: root, COPILOT_CLI: "1" },
      ...{ COPILOT_PLUGIN_DATA: data, CLAUDE_PLUGIN_DATA: data },
      ...{ COPILOT_PROJECT_DIR: project, CLAUDE_PROJECT_DIR: project },
    };
    const line = process.platform === "win32" ? powershell : bash;
    const run = exec ? { command: exec, args: args.map((arg) => expand(arg, own)) } : { command: line, shell: "bash" };
    return { ...run, cwd: root, env: { ...settingsAsVariables(installation), ...user, ...own } };
  },

  startServer({ command, args = [], env }, installation, user) {
    const { root, data } = installation;
    const own = ["", "COPILOT_", "CLAUDE_"].flatMap((prefix) => [
      [`${prefix}PLUGIN_ROOT`, root],
      [`${prefix}PLUGIN_DATA`, data],
    ]);
    const all = { ...settingsAsVariables(installation), ...user, ...env, ...Object.fromEntries(own) };
    return { command, args, cwd: root, env: all };
  },
};
