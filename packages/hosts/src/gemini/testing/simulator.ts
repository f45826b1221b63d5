import { join, sep } from "node:path";
import { type EventName, HOME_DATA_FOLDER, type Payload, type TranscriptEntry } from "@hostpack/core";
import { asObject, asText } from "@hostpack/host-kit/read";
import type {
  Delivery,
  Ended,
  Handler,
  HookReading,
  HostSimulator,
  Installation,
  NeutralCall,
  NeutralEvent,
} from "@hostpack/host-kit/testing";
import { endedBadly, expand, jsonLines, parseObject, settingsAsVariables, testsAs } from "@hostpack/host-kit/testing";
import { facts } from "../facts";
import { GEMINI_EVENTS } from "../hook-support";
import { GEMINI_HOOKS, GEMINI_MANIFEST } from "../layout";

const SECRET_NAME = /TOKEN|SECRET|PASSW(OR)?D|KEY|AUTH|CREDENTIAL|CREDS|PRIVATE|CERT/i;

function spell(call: NeutralCall): [name: string, input: Payload] {
  switch (call.kind) {
    case "shell":
      return ["run_shell_command", { command: call.command }];
    case "edit":
      return call.oldText === undefined
        ? ["write_file", { file_path: call.path, content: call.content }]
        : [
            "replace",
            { file_path: call.path, old_string: call.oldText, new_string: call.content, instruction: "Edit." },
          ];
    case "read":
      return ["read_file", { file_path: call.path }];
    case "search":
      return ["grep_search", { pattern: call.pattern, dir_path: call.path, include_pattern: call.glob }];
    case "web":
      return call.url === undefined
        ? ["google_web_search", { query: call.query }]
        : ["web_fetch", { prompt: `Summarise ${call.url}` }];
    case "skill":
      return ["activate_skill", { name: call.skill }];
    case "agent":
      return ["invoke_agent", { agent_name: call.agent, prompt: call.prompt }];
    case "mcp":
      return [facts.mcpToolName("", call.server, call.tool), {}];
    default:
      return [call.name, {}];
  }
}

function responseTo({ kind }: NeutralCall, { output, error }: Payload): Payload {
  const untrusted = (text: unknown): string => `<untrusted_context>\n${text}\n</untrusted_context>`;
  if (kind === "shell") {
    const result = error === undefined ? output : `${error}\nExit Code: 1`;
    return { llmContent: untrusted(`Output: ${result}\nProcess Group PGID: 4242`), returnDisplay: output };
  }
  if (error !== undefined) return { llmContent: error, error: { message: error, type: "execution_failed" } };
  return { llmContent: kind === "mcp" ? [{ text: untrusted(output) }] : output, returnDisplay: output };
}

/** The call that the event is about. A subagent starts and finishes with one. */
function callOf({ event, tool, agent, fields }: NeutralEvent): [name: string, input: Payload] | undefined {
  if (event === "SubagentStart") return ["invoke_agent", { agent_name: agent?.type, prompt: "" }];
  if (event === "SubagentStop") return ["complete_task", { result: fields.lastMessage ?? "Done." }];
  return tool && spell(tool);
}

function recordOf({ role, text }: TranscriptEntry, id: number): object {
  if (role === "assistant") return { id: `m${id}`, type: "gemini", content: text };
  return {
    id: `m${id}`,
    type: "user",
    content: [role === "user" ? { text } : { functionResponse: { response: { output: text } } }],
  };
}

function deliver(neutral: NeutralEvent): Delivery {
  const { agent, transcript, sessionId, home } = neutral;
  const file = `.gemini/tmp/project/chats/session-${encodeURIComponent(sessionId)}.jsonl`;
  const started = agent && {
    id: "call",
    type: "gemini",
    toolCalls: [{ name: "invoke_agent", args: { agent_name: agent.type } }],
  };
  const { payload, ...rest } = spellEvent(neutral);
  const files = { [file]: jsonLines([...transcript.map(recordOf), ...(started ? [started] : [])]) };
  return { ...rest, files, payload: { ...payload, transcript_path: join(home, file) } };
}

function spellEvent(neutral: NeutralEvent): Delivery {
  const { tool, fields, sessionId, cwd } = neutral;
  const { continued, lastMessage, output, error, ...rest } = fields;
  const event = Object(GEMINI_EVENTS)[neutral.event];
  const common = { session_id: sessionId, cwd, hook_event_name: event, timestamp: new Date().toISOString(), ...rest };
  // The host says this of no subagent. It stands for the note that the hook left itself at the earlier stop.
  const payload: Payload = { ...common, stop_hook_active: continued };
  if (event === "AfterAgent")
    Object.assign(payload, { prompt: `${Math.random()}`, prompt_response: lastMessage ?? "[no response text]" });
  const [name, input] = callOf(neutral) ?? [];
  if (!name) return { event, payload, names: event === "PreCompress" ? [String(fields.trigger)] : undefined };
  Object.assign(payload, {
    tool_name: name,
    tool_input: { ...input, ...tool?.input },
    tool_response: event === "AfterTool" && tool ? responseTo(tool, fields) : undefined,
    mcp_context: tool?.kind === "mcp" ? { server_name: tool.server, tool_name: tool.tool } : undefined,
  });
  return { event, payload, names: [name] };
}

/** JSON decides whatever the exit code. Other text blocks only with a code above 1. */
function answerOf({ stdout, stderr, exitCode, timedOut }: Ended): Payload {
  const text = stdout.trim() || stderr.trim();
  if (timedOut || !text) return {};
  return parseObject(text) ?? (exitCode > 1 ? { decision: "deny", reason: text } : { systemMessage: text });
}

/** Several of hostpack's events share one of the host's, so each handler's description names its own. */
function read(sent: string, ended: Ended, handler: Handler): HookReading {
  const { description } = Object(handler);
  const event =
    GEMINI_EVENTS[description as EventName] === sent ? String(description) : (facts.eventName?.(sent) ?? sent);
  const answer = answerOf(ended);
  const specific = asObject(answer.hookSpecificOutput) ?? {};
  const blocks = answer.decision === "deny" || answer.decision === "block";
  const reason = blocks ? (asText(answer.reason) ?? "") : undefined;
  const context = asText(specific.additionalContext);
  const common = { message: asText(answer.systemMessage), failure: blocks ? undefined : endedBadly(ended) };
  if (event === "PreToolUse")
    return { ...common, deny: reason, rewrite: blocks ? undefined : asObject(specific.tool_input) };
  if (event === "SubagentStart") return { ...common, context: asText(asObject(specific.tool_input)?.prompt)?.trim() };
  if (event.endsWith("Stop")) return { ...common, keepGoing: reason };
  if (event === "UserPromptSubmit") return { ...common, deny: reason, context };
  if (event !== "PostToolUse" || reason === undefined) return { ...common, context };
  const output = context ? reason.slice(0, -`\n\n${context}`.length) : reason;
  return { ...common, context, replaceOutput: output.replace(/^<untrusted_context>\n|\n<\/untrusted_context>$/g, "") };
}

function placeholders({ root, project }: Installation): Record<string, string> {
  return { extensionPath: root, workspacePath: project, "/": sep, pathSeparator: sep };
}

/** Gemini CLI 0.72.0. */
export const geminiSimulator: HostSimulator = {
  boxes: { gemini: { hooksFile: GEMINI_HOOKS, mcpFile: GEMINI_MANIFEST } },
  clientName: "gemini-cli-mcp-client",
  folders: ({ name }) => ({ root: `.gemini/extensions/${name}`, data: `${HOME_DATA_FOLDER}/${name}` }),
  matches: testsAs,
  deliver,
  read,

  startHook({ command = "" }, installation, { cwd }, user) {
    const { project } = installation;
    const own = { GEMINI_PROJECT_DIR: project, GEMINI_CWD: cwd, CLAUDE_PROJECT_DIR: project };
    return {
      command: expand(command, placeholders(installation)),
      shell: "bash",
      cwd,
      env: { ...user, ...settingsAsVariables(installation), ...own },
    };
  },

  startServer({ command, args = [], env = {}, cwd }, installation, user) {
    const settings = settingsAsVariables(installation);
    const values = { ...user, ...settings, ...placeholders(installation) };
    const fill = (text: string): string =>
      expand(
        text.replace(/\$\{(\w+):-\}/g, (_all, name) => Object(values)[name] ?? ""),
        values,
      );
    const inherited = Object.entries(user).filter(([name]) => !SECRET_NAME.test(name));
    const asked = Object.entries(env).map(([name, value]) => [name, fill(value)]);
    return {
      command: fill(command),
      args: args.map(fill),
      cwd: cwd ? fill(cwd) : installation.project,
      env: { ...settings, ...Object.fromEntries([...inherited, ...asked]) },
    };
  },
};
