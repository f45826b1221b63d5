import type { Json, Payload, TranscriptEntry } from "@hostpack/core";
import { asObject, asText } from "@hostpack/host-kit/read";
import type { Ended, Handler, HookReading, NeutralCall } from "@hostpack/host-kit/testing";
import {
  blocked,
  endedBadly,
  failed,
  matchesNameOrPattern,
  parseObject,
  permissionReading,
  preToolReading,
} from "@hostpack/host-kit/testing";
import { asToolName, pluginToolName } from "./tool-names";

// The host's side of a hook in Claude Code 2.1.358. The simulator plays it in tests, and the bridge in other hosts.

export function matches(matcher: string, name: string): boolean {
  return matchesNameOrPattern(/^[\w|, ]+$/.test(matcher) ? matcher.replace(/[, ]+/g, "|") : matcher, name);
}

/** The names that a matcher is tried on. */
export function namesOf(tool: string): string[] {
  return tool === "Agent" ? [tool, "Task"] : [tool];
}

/** A call as Claude Code gives it to a hook. */
export function spell(call: NeutralCall, output: string): [name: string, input: Payload, response: unknown] {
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
      const name = plugin ? pluginToolName(plugin, server, tool) : `mcp__${server}__${tool}`;
      return [asToolName(name), {}, blocks];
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

/** What Claude Code makes of a hook's exit code and output. */
export function read(event: string, ended: Ended, handler: Handler): HookReading {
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
    ...(event === "PreToolUse" && reply.decision === "approve" && !specific?.permissionDecision && { allow: true }),
    ...(event === "PreToolUse" && { ...preToolReading(specific ?? {}), rewrite: asObject(specific?.updatedInput) }),
    ...(event === "PermissionRequest" && permissionReading(specific?.decision)),
    replaceOutput: replacementText(specific?.updatedToolOutput ?? specific?.updatedMCPToolOutput),
    context: asText(specific?.additionalContext),
    message: asText(reply.systemMessage),
    ...(reply.decision === "block" && block(asText(reply.reason) ?? "")),
    failure,
  };
}

/** One line of its transcript. */
export function recordOf({ role, text }: TranscriptEntry): object {
  const type = role === "tool" ? "user" : role;
  const block = role === "tool" ? { type: "tool_result", content: text } : { type: "text", text };
  return { type, isSidechain: false, message: { role: type, content: role === "user" ? text : [block] } };
}
