import { join } from "node:path";
import type { Environment, Json, JsonObject, Payload, TranscriptEntry } from "@hostpack/core";
import { asObject, asText } from "@hostpack/host-kit/read";
import type { Ended, Handler, HookReading, HostSimulator, Installation, NeutralCall } from "@hostpack/host-kit/testing";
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
  permissionReading,
  preToolReading,
} from "@hostpack/host-kit/testing";
import { facts } from "../facts";
import { CLAUDE_SETTINGS } from "../settings-source";

function spell(call: NeutralCall, output: string): [name: string, input: Payload, response: unknown] {
  const blocks = [{ type: "text", text: output }];
  switch (call.kind) {
    case "shell":
      return ["Bash", { command: call.command }, { stdout: output, stderr: "", interrupted: false, isImage: false }];
    case "edit": {
      const { path, content, oldText } = call;
      if (oldText === undefined)
        return ["Write", { file_path: path, content }, { type: "create", filePath: path, content }];
      const input = { file_path: path, old_string: oldText, new_string: content, replace_all: false };
      return ["Edit", input, { filePath: path, oldString: oldText, newString: content }];
    }
    case "read":
      return ["Read", { file_path: call.path }, { type: "text", file: { filePath: call.path, content: output } }];
    case "search":
      return [
        "Grep",
        { pattern: call.pattern, path: call.path, glob: call.glob },
        { mode: "content", content: output, numFiles: 0, filenames: [] },
      ];
    case "web":
      return call.url === undefined
        ? ["WebSearch", { query: call.query }, { query: call.query, results: [output] }]
        : ["WebFetch", { url: call.url, prompt: "Read the page." }, { url: call.url, code: 200, result: output }];
    case "skill":
      return ["Skill", { skill: call.skill }, { success: true, commandName: call.skill }];
    case "agent": {
      const input = { description: "Task", prompt: call.prompt, subagent_type: call.agent, run_in_background: false };
      return ["Agent", input, { status: "completed", content: blocks }];
    }
    case "mcp": {
      const { plugin, server, tool } = call;
      const name = plugin ? facts.mcpToolName(plugin, server, tool) : `mcp__${server}__${tool}`;
      return [name.replace(/[^\w-]/g, "_"), {}, blocks];
    }
    default:
      return [call.name, {}, output];
  }
}

/** The text in a replacement, which has the shape of the tool's own response. */
function replacementText(output: Json | undefined): string | undefined {
  const { stdout, file, result, content, filenames } = asObject(output) ?? {};
  const value = stdout ?? asObject(file)?.content ?? result ?? content ?? filenames ?? output;
  return Array.isArray(value) ? value.map((each) => asText(asObject(each)?.text ?? each)).join("\n") : asText(value);
}

function read(event: string, ended: Ended, handler: Handler): HookReading {
  if (handler.async)
    return { context: asText(asObject(parseObject(ended.stdout)?.hookSpecificOutput)?.additionalContext) };
  const fail = (why: string): HookReading =>
    failed(event, why, handler.onFailure === "block" && event !== "PostToolUse");
  const block = (reason: string): HookReading =>
    event === "PostToolUse" ? { context: reason } : blocked(event, reason);
  const stdout = ended.stdout.trim();
  const reply = parseObject(stdout);
  const saysDeny = asObject(reply?.hookSpecificOutput)?.permissionDecision === "deny";
  if (ended.exitCode === 2 && !saysDeny) return block(ended.stderr.trim());
  const failure = ended.exitCode === 2 ? undefined : endedBadly(ended);
  if (!reply) {
    if (failure || /^\{.*\}$/s.test(stdout)) return fail(failure ?? "its reply is not valid JSON");
    return stdout && (event === "SessionStart" || event === "UserPromptSubmit") ? { context: stdout } : {};
  }
  const specific = asObject(reply.hookSpecificOutput);
  if (specific && specific.hookEventName !== event) return fail(`its reply does not name the event ${event}`);
  return {
    ...(event === "PreToolUse" && { ...preToolReading(specific ?? {}), rewrite: asObject(specific?.updatedInput) }),
    ...(event === "PermissionRequest" && permissionReading(specific?.decision)),
    replaceOutput: replacementText(specific?.updatedToolOutput ?? specific?.updatedMCPToolOutput),
    context: asText(specific?.additionalContext),
    message: asText(reply.systemMessage),
    ...(reply.decision === "block" && block(asText(reply.reason) ?? "")),
    failure,
  };
}

function recordOf({ role, text }: TranscriptEntry): object {
  const type = role === "tool" ? "user" : role;
  const block = role === "tool" ? { type: "tool_result", content: text } : { type: "text", text };
  return { type, isSidechain: false, message: { role: type, content: role === "user" ? text : [block] } };
}

function variables({ root, data, project }: Installation): Environment {
  return { CLAUDE_PLUGIN_ROOT: root, CLAUDE_PLUGIN_DATA: data, CLAUDE_PROJECT_DIR: project };
}

/** Claude Code 2.1.358. */
export const claudeSimulator: HostSimulator = {
  boxes: { claude: { hooksFile: "hooks/hooks.json", mcpFile: ".mcp.json" } },
  clientName: "claude-code",
  folders: ({ name, version }) => ({
    root: `.claude/plugins/cache/test/${name}/${version}`,
    data: `.claude/plugins/data/${name}-test`,
  }),
  matches: (matcher, name) =>
    matchesNameOrPattern(/^[\w|, ]+$/.test(matcher) ? matcher.replace(/[, ]+/g, "|") : matcher, name),
  read,

  deliver(neutral) {
    const { event, tool, fields } = neutral;
    const file = `.claude/projects/project/${encodeURIComponent(neutral.sessionId)}.jsonl`;
    const files = { [file]: jsonLines(neutral.transcript.map(recordOf)) };
    const payload = {
      ...commonPayload(neutral),
      transcript_path: join(neutral.home, file),
      permission_mode: "default",
    };
    if (!tool) return { payload, files, names: matcherSubject(neutral) };
    const [name, input, response] = spell(tool, String(fields.output));
    const call = { tool_name: name, tool_input: { ...input, ...tool.input }, tool_use_id: "toolu_0001" };
    return {
      payload: { ...payload, ...call, tool_response: event === "PostToolUse" ? response : undefined },
      files,
      names: name === "Agent" ? [name, "Task"] : [name],
    };
  },

  startHook({ command = "", args }, installation, { cwd }, user) {
    const own = variables(installation);
    const options = Object.entries(installation.settings).map(([key, value]) => [
      CLAUDE_SETTINGS.prefix + key.toUpperCase(),
      value,
    ]);
    const env = { ...user, ...own, ...Object.fromEntries(options), CLAUDECODE: "1" };
    // PowerShell would take a placeholder for a variable of its own.
    const line = process.platform === "win32" ? expand(command, own) : command;
    return { command: line, args: args?.map((arg) => expand(arg, own)), cwd, env };
  },

  toolInput({ input }, payload) {
    const fill = (_key: string, value: unknown): unknown =>
      asText(value)?.replace(
        /\$\{(\w+)\}/g,
        (_all, field) => asText(payload[field]) ?? JSON.stringify(payload[field]) ?? "",
      ) ?? value;
    return JSON.parse(JSON.stringify(input), fill) as JsonObject;
  },

  startServer({ command, args = [], env = {} }, installation, user) {
    const own = variables(installation);
    const configured = Object.entries(installation.plugin.settings).map(([key, setting]) => [
      `user_config.${key}`,
      installation.settings[key] ?? String(setting.default ?? ""),
    ]);
    const values = { ...user, ...own, ...Object.fromEntries(configured) };
    const given = Object.entries(env).map(([key, value]) => [key, expand(value, values)]);
    return {
      command,
      args: args.map((arg) => expand(arg, values)),
      cwd: installation.project,
      env: { ...user, ...own, ...Object.fromEntries(given) },
    };
  },
};
