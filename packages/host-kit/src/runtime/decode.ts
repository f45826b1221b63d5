import { type DecodedEvent, type HookFacts, isObject, type Payload, type ToolCall } from "@hostpack/core";
import { namesOfFile } from "./paths";

// The fields that every host's payload spells alike. Each codec adds its own.

export type ToolCallReader = (facts: HookFacts, name: string, input: Payload, cwd: string) => ToolCall;

export function optionalText(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

export function unreadable(field: string): never {
  throw new Error(`its input has no valid ${field}`);
}

export function requiredText(payload: Payload, field: string): string {
  return optionalText(payload[field]) ?? unreadable(field);
}

/** The text of a tool's response: itself, its MCP text blocks, or else its JSON. */
export function responseText(response: unknown): string {
  const blocks = isObject(response) && Array.isArray(response.content) ? response.content : response;
  if (Array.isArray(blocks))
    return blocks.map((block) => optionalText(block?.text) ?? JSON.stringify(block)).join("\n");
  return optionalText(response) ?? JSON.stringify(response) ?? "";
}

/**
 * The files that the texts among `given` reach. `asHostReads` does to a path what the host does before it opens it.
 * A file tool's call counts as unreadable if its paths cannot be found: an empty list would slip past every guard.
 */
export function absolutePaths(cwd: string, given: unknown[], asHostReads = (path: string): string => path): string[] {
  const paths = given.flatMap((each) => (typeof each === "string" ? namesOfFile(cwd, asHostReads(each)) : []));
  return paths.length ? [...new Set(paths)] : unreadable("path");
}

/** A search that names no place searches `cwd`. */
export function searchCall(
  name: string,
  input: Payload,
  cwd: string,
  places: unknown[],
  asHostReads?: (path: string) => string,
): ToolCall<"search"> {
  const named = places.flat().filter(Boolean);
  const paths = absolutePaths(cwd, named.length ? named : ["."], asHostReads);
  return {
    kind: "search",
    name,
    input,
    pattern: optionalText(input.pattern),
    paths,
    glob: optionalText(input.glob) || undefined,
  };
}

/** The kinds whose input fields have the same names in every host. Those that touch files are left to the codec. */
export function describeCall(kind: string | undefined, name: string, input: Payload): ToolCall {
  const text = (field: string): string | undefined => optionalText(input[field]);
  if (kind === "shell") return { kind, name, input, command: requiredText(input, "command") };
  if (kind === "web") return { kind, name, input, url: text("url"), query: text("query") };
  if (kind === "skill") return { kind, name, input, skill: text("skill") };
  if (kind !== "agent") return { kind: "other", name, input };
  return {
    kind,
    name,
    input,
    agent: text("subagent_type") ?? text("agent_type"),
    prompt: text("prompt") ?? text("message"),
  };
}

export function kindOf(names: Readonly<Record<string, readonly string[]>>, name: string): string | undefined {
  return Object.keys(names).find((kind) => names[kind]?.includes(name));
}

/** `shape` captures the server and the tool in a name that the build does not know. */
export function mcpCall(facts: HookFacts, name: string, input: Payload, shape: RegExp): ToolCall | undefined {
  const match = shape.exec(name);
  if (!match) return undefined;
  const [server = "", tool = ""] = facts.mcpTools?.[name] ?? match.slice(1);
  return { kind: "mcp", name, input, server, tool };
}

function otherFields(event: string, payload: Payload): Payload {
  const text = (field: string): string | undefined => optionalText(payload[field]);
  if (event === "UserPromptSubmit") return { prompt: requiredText(payload, "prompt") };
  if (event === "SessionStart")
    return { source: /^(resume|clear|compact)$/.exec(text("source") ?? "")?.[0] ?? "startup" };
  ENDINGS: {
    if (event === "SessionEnd") return { reason: text("reason") ?? "other" };
    if (event.endsWith("Compact")) return { trigger: payload.trigger === "manual" ? "manual" : "auto" };
    if (event.endsWith("Stop"))
      return { continued: payload.stop_hook_active === true, lastMessage: text("last_assistant_message") };
  }
  return {};
}

/** Reads a payload in Claude Code's format. `toolCall` translates the host's own tools. */
export function decodeEvent(facts: HookFacts, payload: Payload, toolCall: ToolCallReader): DecodedEvent | undefined {
  const text = (field: string): string | undefined => optionalText(payload[field]);
  const { event } = facts;
  const cwd = requiredText(payload, "cwd");
  const id = text("agent_id");
  const agent = id ? { id, type: text("agent_type") ?? "" } : undefined;
  // Some hosts fire these for a subagent's task too. They mean the user's prompt and the main agent's stop.
  if (agent && (event === "UserPromptSubmit" || event === "Stop")) return undefined;

  const decoded: DecodedEvent = { event, sessionId: text("session_id") ?? "", cwd, agent, raw: payload };
  if (/^(PreToolUse|PermissionRequest|PostToolUse(Failure)?)$/.test(event)) {
    const input = isObject(payload.tool_input) ? payload.tool_input : unreadable("tool_input");
    decoded.tool = toolCall(facts, requiredText(payload, "tool_name"), input, cwd);
  }
  TOOL_OUTPUT: {
    if (event === "PostToolUse") decoded.output = responseText(payload.tool_response);
    if (event === "PostToolUseFailure") decoded.error = text("error") ?? "";
  }
  Object.assign(decoded, otherFields(event, payload));
  return decoded;
}
