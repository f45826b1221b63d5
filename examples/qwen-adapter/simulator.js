// Qwen Code 0.24.4's side of a hook call and of a server's start, for `testPlugin`. It shares no code with the codec.
import {
  asObject,
  asText,
  blocked,
  commonPayload,
  endedBadly,
  expand,
  matcherSubject,
  matchesNameOrPattern,
  parseObject,
  permissionReading,
  preToolReading,
  settingsAsVariables,
} from "hostpack/host";
import { HOOKS_FILE, MANIFEST } from "./box.js";
import { facts } from "./facts.js";

/** @type {(call: import("hostpack/host").NeutralCall) => [name: string, input: object]} */
function spell(call) {
  switch (call.kind) {
    case "shell":
      return ["run_shell_command", { command: call.command }];
    case "edit":
      return call.oldText === undefined
        ? ["write_file", { file_path: call.path, content: call.content }]
        : ["edit", { file_path: call.path, old_string: call.oldText, new_string: call.content }];
    case "read":
      return ["read_file", { file_path: call.path }];
    case "search":
      return ["grep_search", { pattern: call.pattern, path: call.path, glob: call.glob }];
    case "web":
      return call.url === undefined ? ["web_search", { query: call.query }] : ["web_fetch", { url: call.url }];
    case "skill":
      return ["skill", { skill: call.skill }];
    case "agent":
      return ["agent", { subagent_type: call.agent, description: "Task", prompt: call.prompt }];
    case "mcp":
      return [facts.mcpToolName("", call.server, call.tool), {}];
    default:
      return [call.name, {}];
  }
}

/** @type {import("hostpack/host").HostSimulator} */
export const simulator = {
  boxes: { qwen: { hooksFile: HOOKS_FILE, mcpFile: MANIFEST } },
  clientName: "qwen-cli-mcp-client",
  folders: ({ name }) => ({ root: `.qwen/extensions/${name}`, data: `.hostpack/data/${name}` }),
  matches: matchesNameOrPattern,

  deliver(neutral) {
    const { event, tool, fields } = neutral;
    const payload = { ...commonPayload(neutral), submitted_prompt: fields.prompt };
    if (!tool) return { payload, names: matcherSubject(neutral) };
    const [name, input] = spell(tool);
    const response = event === "PostToolUse" ? { llmContent: fields.output, returnDisplay: "" } : undefined;
    const call = { tool_name: name, tool_input: { ...input, ...tool.input }, tool_response: response };
    // A tool's event in a subagent does not say which kind of agent it is.
    return { payload: { ...payload, ...call, agent_type: undefined }, names: [name] };
  },

  read(event, ended) {
    if (ended.exitCode === 2) return blocked(event, ended.stderr.trim());
    const failure = endedBadly(ended);
    if (failure) return { failure };
    const reply = parseObject(ended.stdout) ?? {};
    const specific = asObject(reply.hookSpecificOutput) ?? {};
    const message = asText(reply.systemMessage);
    if (event === "PreToolUse") return { ...preToolReading(specific), message };
    if (event === "PermissionRequest") return { ...permissionReading(specific.decision), message };
    return {
      ...(reply.decision === "block" && blocked(event, asText(reply.reason) ?? "")),
      replaceOutput: event === "PostToolUse" && reply.continue === false ? asText(reply.stopReason) : undefined,
      context: event === "SubagentStart" ? undefined : asText(specific.additionalContext),
      message,
    };
  },

  startHook: ({ command = "" }, installation, { cwd }, user) => ({
    command: expand(command, { CLAUDE_PLUGIN_ROOT: installation.root }),
    cwd,
    env: { ...settingsAsVariables(installation), ...user, QWEN_PROJECT_DIR: installation.project },
  }),

  startServer: ({ command, args = [], env }, installation, user) => ({
    command,
    args: args.map((arg) => expand(arg, { CLAUDE_PLUGIN_ROOT: installation.root })),
    cwd: installation.project,
    env: { ...settingsAsVariables(installation), ...user, ...env },
  }),
};
