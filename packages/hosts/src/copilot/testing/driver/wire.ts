import type {
  ModelMessage,
  Offered,
  OfferedPart,
  ParsedRequest,
  Reply,
  RequestHeaders,
} from "@hostpack/host-kit/testing";
import { contentText, dataLines, offeredPart } from "@hostpack/host-kit/testing";

interface Definition {
  name: string;
  description?: string;
  parameters?: unknown;
}

interface Body {
  messages: { role: ModelMessage["role"]; content?: unknown; tool_call_id?: string }[];
  tools?: { function?: Definition; custom?: Definition }[];
}

/** More than any model's threshold for compacting. */
const FULL_CONTEXT = 5_000_000;

function readSkills(text: string): OfferedPart[] {
  const entries = text.matchAll(/<skill>\n\s*<name>(.*?)<\/name>.*?<location>(.*?)<\/location>\n<\/skill>/gs);
  return [...entries].map(([listing, id = "", location]) => ({
    ...offeredPart(id, listing),
    fromPlugin: location === "plugin",
  }));
}

function readOffered(body: Body, messages: ModelMessage[]): Offered {
  const tools = (body.tools ?? []).flatMap((tool) => tool.function ?? tool.custom ?? []);
  const task = tools.find(({ name }) => name === "task")?.description ?? "";
  const system = messages.filter(({ role }) => role === "system").map(({ text }) => text);
  return {
    skills: system.flatMap(readSkills),
    agents: [...task.matchAll(/^- \*\*(.+?)\*\*:.*$/gm)].map(([listing, id = ""]) => offeredPart(id, listing)),
    tools: tools.map(({ name, description, parameters }) => ({
      name,
      deferred: false,
      description,
      inputSchema: parameters,
    })),
    // Copilot CLI 1.0.102 passes a plugin's instructions on only with `--allow-all-mcp-server-instructions`.
    servers: system
      .flatMap((text) => [...text.matchAll(/^<(\S+)-\*>\n(.*?)\n<\/\1-\*>$/gms)])
      .map(([, name = "", instructions = ""]) => ({ name, instructions })),
  };
}

export function parse(path: string, headers: RequestHeaders, json: unknown): ParsedRequest | undefined {
  if (path !== "/v1/chat/completions") return undefined;
  const body = json as Body;
  const messages = body.messages.map(({ role, content, tool_call_id }) => ({
    role,
    text: contentText(content),
    ...(tool_call_id ? { callId: tool_call_id } : {}),
  }));
  const interaction = String(headers["x-interaction-type"]);
  // No header tells two subagents apart, but each one's first message has its own time stamp.
  const agent = interaction.includes("subagent") ? messages.find(({ role }) => role === "user")?.text : undefined;
  return {
    purpose: interaction.includes("compact") ? "compaction" : body.tools?.length || agent ? "turn" : "side",
    ...(agent ? { agent } : {}),
    messages,
    offered: readOffered(body, messages),
  };
}

function toDelta(reply: Reply): object {
  if ("text" in reply) return { content: reply.text };
  const { name, input } = reply.call;
  const call =
    typeof input === "string"
      ? { type: "custom", custom: { name, input } }
      : { type: "function", function: { name, arguments: JSON.stringify(input) } };
  return { tool_calls: [{ index: 0, id: reply.id, ...call }] };
}

export function encode(reply: Reply): string {
  const tokens = "call" in reply && reply.call.fillsContext ? FULL_CONTEXT : 1;
  const usage = { prompt_tokens: tokens, completion_tokens: 1, total_tokens: tokens + 1 };
  const chunk = { id: `chat_${reply.id}`, object: "chat.completion.chunk" };
  const stream = dataLines([
    { ...chunk, choices: [{ index: 0, delta: { role: "assistant", ...toDelta(reply) } }] },
    { ...chunk, choices: [{ index: 0, delta: {}, finish_reason: "call" in reply ? "tool_calls" : "stop" }], usage },
  ]);
  return `${stream}data: [DONE]\n\n`;
}
