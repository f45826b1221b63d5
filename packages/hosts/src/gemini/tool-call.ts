import { existsSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { type HookFacts, isObject, type Payload, type ToolCall, type ToolKind } from "@hostpack/core";
import {
  absolutePaths,
  describeCall,
  kindOf,
  mcpCall,
  optionalText,
  requiredText,
  searchCall,
} from "@hostpack/host-kit/runtime";
import { GEMINI_TOOLS, OUTPUT_READER } from "./tool-names";

/** 0.72.0 takes a path for the path of a URL, so `%2Eenv` is `.env`. */
function percentDecoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** The file that a tool opens. It drops NULs, and the `@` of a mention unless a file or folder has that name. */
export function fileOf(cwd: string, input: Payload): string {
  const path = requiredText(input, "file_path").replaceAll("\0", "");
  const isMention = /^@[\\/]./s.test(path)
    ? !existsSync(resolve(cwd, path))
    : /^@./s.test(path) && !existsSync(resolve(cwd, path.split(/[\\/]/, 1)[0] ?? ""));
  return percentDecoded(resolve(cwd, isMention ? path.replace(/^@[\\/]*/, "") : path));
}

/** Whether the hook's job is to judge such a call before it runs, so that it must be told all that the call reaches. */
function guards({ event, onFailure, kinds }: HookFacts, kind: ToolKind): boolean {
  return event === "PreToolUse" && !!onFailure && (kinds?.includes(kind) ?? true);
}

function editPaths(facts: HookFacts, name: string, input: Payload, cwd: string, payload: Payload): string[] {
  const file = fileOf(cwd, input);
  // `replace` looks through the whole workspace for a relative path that does not exist.
  const isSought = name === "replace" && input.old_string && !isAbsolute(String(input.file_path)) && !existsSync(file);
  if (isSought && guards(facts, "edit"))
    throw new Error(`there is no ${file}, so it cannot tell which file this would change. Give the file's whole path`);
  return absolutePaths(cwd, [(isSought && Object(Object(payload.tool_response).returnDisplay).filePath) || file]);
}

/** `web_fetch` takes a request in words, and fetches every word of it that is a URL. */
function urlOf(facts: HookFacts, input: Payload): string | undefined {
  const words = (optionalText(input.prompt) ?? "").split(/\s+/).filter((word) => word.includes("://"));
  const urls = [...new Set([optionalText(input.url) ?? [], words].flat())];
  if (urls.length > 1 && guards(facts, "web")) throw new Error("it judges one URL at a time. Fetch each by itself");
  return urls[0];
}

export function toolCall(facts: HookFacts, name: string, input: Payload, cwd: string, payload: Payload): ToolCall {
  // The name alone does not show where the server's ends.
  if (isObject(payload.mcp_context)) {
    const { mcp_context: mcp } = payload;
    return { kind: "mcp", name, input, server: requiredText(mcp, "server_name"), tool: requiredText(mcp, "tool_name") };
  }
  const text = (field: string): string | undefined => optionalText(input[field]);
  const kind = kindOf(GEMINI_TOOLS, name);
  if (kind === "edit") return { kind, name, input, paths: editPaths(facts, name, input, cwd, payload) };
  if (kind === "read") return { kind, name, input, paths: absolutePaths(cwd, [fileOf(cwd, input)]) };
  if (kind === "search") {
    const call = searchCall(name, input, cwd, [input.dir_path], name === "list_directory" ? undefined : percentDecoded);
    return { ...call, glob: text("include_pattern") || undefined };
  }
  if (kind === "web") return { kind, name, input, url: urlOf(facts, input), query: text("query") };
  if (kind === "skill") return { kind, name, input, skill: text("name") };
  if (kind === "agent") return { kind, name, input, agent: text("agent_name"), prompt: text("prompt") };
  // Such a call does not say which command it is about.
  if (name === OUTPUT_READER && facts.event === "PostToolUse") return { kind: "shell", name, input, command: "" };
  return mcpCall(facts, name, input, /^mcp_([^_]+)_?(.*)/s) ?? describeCall(kind, name, input);
}
