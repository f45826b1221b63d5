import type { FileChange, HookToolCall, JsonObject, Payload, ScriptJob } from "@hostpack/core";
import type { NeutralCall } from "@hostpack/host-kit/testing";
import { spell } from "../dialect";

export interface ClaudeCall {
  name: string;
  input: Payload;
  response: unknown;
}

/** Claude Code has no tool that deletes or moves, so a file that goes away is an edit that empties it. */
function editsOf({ op, path, from, added, removed }: FileChange, input: Payload): NeutralCall[] {
  const given = Object.values(input);
  const isWhole = op === "add" || (op === "update" && given.includes(added) && !given.includes(removed));
  const edit: NeutralCall = { kind: "edit", path, content: added, oldText: isWhole ? undefined : removed };
  return from ? [{ kind: "edit", path: from, content: "", oldText: "" }, edit] : [edit];
}

function neutralCalls(tool: HookToolCall, { plugin, servers }: ScriptJob): NeutralCall[] {
  switch (tool.kind) {
    case "edit":
      return tool.changes.flatMap((change) => editsOf(change, tool.input));
    case "read":
      return tool.paths.map((path) => ({ kind: "read", path }));
    case "search":
      return tool.paths.map((path) => ({ kind: "search", pattern: tool.pattern ?? "", path, glob: tool.glob }));
    case "skill":
      return [{ kind: "skill", skill: tool.skill ?? "" }];
    case "agent":
      return [{ kind: "agent", agent: tool.agent ?? "general-purpose", prompt: tool.prompt ?? "" }];
    case "mcp":
      return [{ ...tool, plugin: servers.includes(tool.server) ? plugin : undefined }];
    default:
      return [tool];
  }
}

/** The calls that Claude Code would have made in place of this one: one for each file. */
export function claudeCalls(tool: HookToolCall, output: string, job: ScriptJob): ClaudeCall[] {
  return neutralCalls(tool, job).map((call) => {
    const [name, input, response] = spell(call, output);
    return { name, input: tool.kind === "mcp" || tool.kind === "other" ? tool.input : input, response };
  });
}

/** A script's `updatedInput` in the host's own keys. Each changed value must stand by itself in the host's input. */
export function asRewrite(tool: HookToolCall, { input }: ClaudeCall, updated: JsonObject): JsonObject | undefined {
  if (input === tool.input) return updated;
  const changed = Object.keys(input).filter((key) => key in updated && updated[key] !== input[key]);
  const entries = changed.map((key) => {
    const [own, another] = Object.keys(tool.input).filter((each) => tool.input[each] === input[key]);
    if (!own || another) throw new Error(`this host's ${tool.name} call cannot take the script's new ${key}`);
    return [own, updated[key]];
  });
  return entries.length ? Object.fromEntries(entries) : undefined;
}
