import type {
  ModelMessage,
  Offered,
  OfferedPart,
  OfferedTool,
  ParsedRequest,
  Reply,
  RequestHeaders,
} from "@hostpack/host-kit/testing";
import { contentText, dataLines, offeredPart } from "@hostpack/host-kit/testing";
import { APPROVAL_NOTICE } from "../../approval-notice";
import { listedTools } from "./code-mode";

interface WireTool {
  type: string;
  name?: string;
  description?: string;
  parameters?: unknown;
  tools?: WireTool[];
}

interface Item {
  type: string;
  role?: string;
  content?: unknown;
  call_id?: string;
  output?: unknown;
  tools?: WireTool[];
}

interface Body {
  instructions?: string;
  input: Item[];
  tools?: WireTool[];
}

/** More than any model's threshold for compacting. */
const FULL_CONTEXT = 5_000_000;

function toMessages(item: Item): ModelMessage[] {
  if (item.type === "additional_tools") return [];
  if (item.type.endsWith("_output")) {
    return [
      { role: "tool", callId: item.call_id, text: item.tools ? JSON.stringify(item.tools) : contentText(item.output) },
    ];
  }
  if (item.type.endsWith("_call") || item.role === "assistant") {
    return [{ role: "assistant", text: contentText(item.content) }];
  }
  const role = item.role === "developer" || item.role === "system" ? "system" : "user";
  const blocks = Array.isArray(item.content) ? item.content.map((block) => [block]) : [item.content];
  return blocks.map((block) => ({ role, text: contentText(block) }));
}

function flatten(tools: WireTool[], deferred: boolean, namespace?: string): OfferedTool[] {
  return tools.flatMap(({ type, name, description, parameters, tools: inner }) =>
    inner
      ? flatten(inner, deferred, name === "functions" ? undefined : name)
      : [{ name: name ?? type, ...(namespace ? { namespace } : {}), deferred, description, inputSchema: parameters }],
  );
}

function readSkills(text: string): OfferedPart[] {
  const roots = new Map([...text.matchAll(/^- `(r\d+)` = `(.*)`$/gm)].map(([, alias, path]) => [alias, path]));
  return [...text.matchAll(/^- (\S+): .*\(file: (.*)\)$/gm)].map(([listing, id = "", file = ""]) => ({
    ...offeredPart(id, listing),
    path: file.replace(/^r\d+/, (alias) => roots.get(alias) ?? alias),
  }));
}

function readOffered(body: Body, messages: ModelMessage[]): Offered {
  const tagged = (tag: string): string[] =>
    messages.filter(({ role, text }) => role === "system" && text.startsWith(tag)).map(({ text }) => text);
  const itemTools = (type: string): WireTool[] =>
    body.input.flatMap((item) => (item.type === type ? (item.tools ?? []) : []));
  const inline = [...(body.tools ?? []), ...itemTools("additional_tools")];
  const deferredServers = tagged("<tools>").flatMap((text) => [...text.matchAll(/^- (mcp__\w+)(?:: (.*))?$/gm)]);
  return {
    // The notice is no skill of the author's.
    skills: tagged("<skills_instructions>")
      .flatMap(readSkills)
      .filter(({ name }) => !name.endsWith(APPROVAL_NOTICE)),
    agents: [],
    tools: [
      ...flatten(inline, false),
      ...flatten(itemTools("tool_search_output"), true),
      ...messages.flatMap(({ role, text }) => (role === "tool" ? listedTools(text) : [])),
    ],
    servers: [
      ...deferredServers.map(([, name = "", instructions = ""]) => ({ name, instructions })),
      ...inline
        .filter(({ type, name }) => type === "namespace" && name?.startsWith("mcp__"))
        .map(({ name = "", description = "" }) => ({ name, instructions: description })),
    ],
  };
}

export function parse(path: string, headers: RequestHeaders, json: unknown): ParsedRequest | undefined {
  if (path !== "/v1/responses") return undefined;
  const body = json as Body;
  const messages = body.input.flatMap(toMessages);
  if (body.instructions) messages.unshift({ role: "system", text: body.instructions });
  const metadata = JSON.parse(String(headers["x-codex-turn-metadata"] ?? "{}")) as { request_kind?: string };
  const kind = metadata.request_kind ?? "turn";
  return {
    purpose: kind === "turn" ? "turn" : kind.startsWith("compact") ? "compaction" : "side",
    ...(headers["x-openai-subagent"] ? { agent: String(headers["thread-id"]) } : {}),
    messages,
    offered: readOffered(body, messages),
  };
}

function toItem(reply: Reply): object {
  if ("text" in reply) {
    const content = [{ type: "output_text", text: reply.text }];
    return { type: "message", role: "assistant", id: `msg_${reply.id}`, content };
  }
  const { name, namespace, input } = reply.call;
  if (name === "tool_search")
    return { type: "tool_search_call", call_id: reply.id, execution: "client", arguments: input };
  if (typeof input === "string") return { type: "custom_tool_call", call_id: reply.id, name, input };
  return { type: "function_call", call_id: reply.id, name, namespace, arguments: JSON.stringify(input) };
}

export function encode(reply: Reply): string {
  const tokens = "call" in reply && reply.call.fillsContext ? FULL_CONTEXT : 1;
  const usage = { input_tokens: tokens, output_tokens: 1, total_tokens: tokens + 1 };
  return dataLines([
    { type: "response.output_item.done", item: toItem(reply) },
    { type: "response.completed", response: { id: `resp_${reply.id}`, usage } },
  ]);
}
