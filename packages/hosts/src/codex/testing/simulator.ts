import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import type { Payload, TranscriptEntry } from "@hostpack/core";
import { asObject, asText } from "@hostpack/host-kit/read";
import type { Ended, Handler, HookReading, HostSimulator, NeutralCall } from "@hostpack/host-kit/testing";
import {
  blocked,
  commonPayload,
  endedBadly,
  expand,
  failed,
  jsonLines,
  matcherSubject,
  matchesNameOrPattern,
  parseObject,
  patchOf,
  permissionReading,
  settingsAsVariables,
} from "@hostpack/host-kit/testing";
import { facts } from "../facts";

const ALIASES: Record<string, string[]> = { apply_patch: ["Edit", "Write"], spawn_agent: ["Agent"] };
const SERVER_VARIABLES = /^(HOME|PATH|LANG|TERM|TMPDIR|USER|USERPROFILE|SystemRoot|PATHEXT|TE?MP)$/i;
const REPLY_KEYS = /^(continue|stopReason|suppressOutput|systemMessage|decision|reason|hookSpecificOutput)$/;
const SPECIFIC_KEYS: Record<string, string[]> = {
  PreToolUse: ["additionalContext", "permissionDecision", "permissionDecisionReason", "updatedInput"],
  PermissionRequest: ["decision"],
  Stop: [],
  SubagentStop: [],
  PreCompact: [],
};

function spell(call: NeutralCall, cwd: string, output: string): [name: string, input: Payload, response: unknown] {
  if (call.kind === "shell") return ["Bash", { command: call.command }, output];
  if (call.kind === "edit")
    return ["apply_patch", { command: patchOf({ ...call, path: relative(cwd, call.path) }) }, output];
  if (call.kind === "agent") return ["spawn_agent", { message: call.prompt, agent_type: call.agent }, output];
  if (call.kind === "mcp")
    return [facts.mcpToolName("", call.server, call.tool), {}, { content: [{ type: "text", text: output }] }];
  return [call.kind === "other" ? call.name : call.kind, {}, output];
}

function recordOf({ role, text }: TranscriptEntry): object {
  if (role === "tool") return { type: "response_item", payload: { type: "function_call_output", output: text } };
  const item = { type: role === "user" ? "UserMessage" : "AgentMessage", content: [{ type: "text", text }] };
  return { type: "event_msg", payload: { type: "item_completed", item } };
}

function read(event: string, ended: Ended, handler: Handler): HookReading {
  const fail = (why: string): HookReading => failed(event, why, handler.onFailure === "block");
  const block = (reason = ""): HookReading => {
    if (!reason.trim()) return fail("it blocked with no reason");
    if (event === "PermissionRequest") return { deny: reason };
    return event === "PostToolUse" ? { replaceOutput: reason } : blocked(event, reason);
  };
  if (ended.exitCode === 2) return block(ended.stderr.trim());
  const failure = endedBadly(ended);
  if (failure) return fail(failure);
  const stdout = ended.stdout.trim();
  if (!stdout || handler.async) return {};
  const reply = parseObject(stdout);
  if (!reply) {
    if (/^[[{]/.test(stdout) || event.endsWith("Stop")) return fail("its reply is not valid JSON");
    return event === "SessionStart" || event === "UserPromptSubmit" ? { context: stdout } : {};
  }
  const { hookEventName = reply.hookSpecificOutput ? "" : event, ...specific } =
    asObject(reply.hookSpecificOutput) ?? {};
  if (hookEventName !== event) return fail(`its reply does not name the event ${event}`);
  const refused =
    Object.keys(reply).find((key) => !REPLY_KEYS.test(key)) ??
    Object.keys(specific).find((key) => !(SPECIFIC_KEYS[event] ?? ["additionalContext"]).includes(key));
  if (refused) return fail(`its reply has the key ${refused}`);

  const { permissionDecision: decision, permissionDecisionReason, updatedInput } = specific;
  const texts = { context: asText(specific.additionalContext), message: asText(reply.systemMessage) };
  if (decision === "deny") return { ...texts, ...block(asText(permissionDecisionReason)) };
  if (reply.decision === "block") return { ...texts, ...block(asText(reply.reason)) };
  if (decision === "allow" && updatedInput) return { ...texts, rewrite: asObject(updatedInput) };
  if (decision || updatedInput) return fail('it takes only "deny", or "allow" together with updatedInput');
  return { ...texts, ...permissionReading(specific.decision) };
}

/** Codex 0.177.3. */
export const codexSimulator: HostSimulator = {
  boxes: {
    codex: { hooksFile: "hooks/hooks.json", mcpFile: ".mcp.json" },
    "agent-plugins": { hooksFile: "com.openai/hooks.json", mcpFile: "mcp.json", settingsInFile: true },
  },
  clientName: "codex-mcp-client",
  folders: ({ name, version }, box) => ({
    root: `.codex/plugins/cache/test/${name}/${version}`,
    data: `.codex/plugins/data/${box === "codex" ? `${name}-test` : `agent-plugins/${name}`}`,
  }),
  matches: matchesNameOrPattern,
  read,
  callMeta: ({ project }, { sessionId }) => ({
    sessionId,
    "codex/sandbox-state-meta": { sandboxCwd: pathToFileURL(project).href },
  }),

  deliver(neutral) {
    const { event, tool, fields, cwd } = neutral;
    const file = `.codex/sessions/2026/01/01/rollout-${encodeURIComponent(neutral.sessionId)}.jsonl`;
    const files = { [file]: jsonLines(neutral.transcript.map(recordOf)) };
    const payload = {
      ...commonPayload(neutral),
      transcript_path: join(neutral.home, file),
      model: "gpt-5.5",
      permission_mode: "default",
    };
    if (!tool) return { payload, files, names: matcherSubject(neutral) };
    const [name, input, response] = spell(tool, cwd, String(fields.output));
    const call = { tool_name: name, tool_input: { ...input, ...tool.input }, tool_use_id: "call_1" };
    return {
      payload: { ...payload, ...call, tool_response: event === "PostToolUse" ? response : undefined },
      files,
      names: [name, ...(ALIASES[name] ?? [])],
    };
  },

  startHook({ command = "", commandWindows = command }, installation, _event, user) {
    const { root, data, project } = installation;
    const own = { PLUGIN_ROOT: root, PLUGIN_DATA: data, CLAUDE_PLUGIN_ROOT: root, CLAUDE_PLUGIN_DATA: data };
    const env = { ...settingsAsVariables(installation), ...user, ...own };
    const line = expand(process.platform === "win32" ? commandWindows : command, own);
    return { command: line, shell: "bash", cwd: project, env };
  },

  startServer({ command, args = [], env, env_vars = [] }, installation, user) {
    const { root, data, box } = installation;
    const passed = Object.entries({ ...settingsAsVariables(installation), ...user }).filter(
      ([name]) => SERVER_VARIABLES.test(name) || env_vars.includes(name),
    );
    const own = box === "codex" ? {} : { PLUGIN_ROOT: root, PLUGIN_DATA: data };
    return { command, args, cwd: root, env: { ...Object.fromEntries(passed), ...env, ...own } };
  },
};
