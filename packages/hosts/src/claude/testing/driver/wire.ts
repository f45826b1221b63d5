import type {
  ModelMessage,
  Offered,
  OfferedPart,
  OfferedTool,
  ParsedRequest,
  Reply,
  RequestHeaders,
} from "@hostpack/host-kit/testing";
import { contentText, offeredPart } from "@hostpack/host-kit/testing";

interface Block {
  type: string;
  text?: string;
  content?: unknown;
  tool_use_id?: string;
  is_error?: boolean;
}

interface Body {
  system?: unknown;
  messages: { role: "system" | "user" | "assistant"; content: string | Block[] }[];
  tools?: { name: string; description?: string; input_schema?: unknown; defer_loading?: boolean }[];
}

// The headings are those of Claude Code 2.1.358.
const SKILLS = /The following skills are available for use with the Skill tool:\n\n(.*?)(?=\n\n|\n<\/system-|$)/gs;
const AGENTS = /agent types[^\n]* for the Agent tool:\n(.*?)(?=\n\n|\n<\/system-|$)/gs;
const DEFERRED = /The following deferred tools are now available[^\n]*\n(.*?)(?=\n\n|\n<\/system-|$)/gs;
const SERVER =
  /^## (plugin:\S+)\n(.*?)(?=\n\n## plugin:|\n\nThe following skills|\n\nToday's date|\n<\/system-|(?!.))/gms;
const COMPACTION = /Your task is to create a detailed summary of/;

/** More than any model's threshold for compacting. */
const FULL_CONTEXT = 990_000;

function toMessages({ role, content }: Body["messages"][number]): ModelMessage[] {
  if (typeof content === "string") return [{ role, text: content }];
  return content.map((block) =>
    block.type === "tool_result"
      ? { role: "tool", text: contentText(block.content), callId: block.tool_use_id, isError: block.is_error === true }
      : { role, text: block.text ?? "" },
  );
}

function sections(texts: string[], pattern: RegExp): string[] {
  return texts.flatMap((text) => [...text.matchAll(pattern)].map((match) => match[1] ?? ""));
}

function listed(texts: string[], pattern: RegExp): OfferedPart[] {
  return sections(texts, pattern)
    .flatMap((section) => section.split(/\n(?=- )/))
    .map((entry) => offeredPart(/^- (\S+?):?(?:\s|$)/.exec(entry)?.[1] ?? "", entry));
}

function readOffered(body: Body, messages: ModelMessage[]): Offered {
  const texts = messages.filter(({ role }) => role !== "assistant").map(({ text }) => text);
  const tools = new Map<string, OfferedTool>();
  for (const name of sections(texts, DEFERRED).flatMap((section) => section.split("\n"))) {
    tools.set(name, { name, deferred: true });
  }
  for (const { name, description, input_schema, defer_loading } of body.tools ?? []) {
    tools.set(name, { name, deferred: defer_loading === true, description, inputSchema: input_schema });
  }
  tools.delete("DeferredToolPlaceholder");
  const servers = texts
    .flatMap((text) => [...text.matchAll(SERVER)])
    .map(([, name = "", instructions = ""]) => ({ name, instructions }));
  return { skills: listed(texts, SKILLS), agents: listed(texts, AGENTS), tools: [...tools.values()], servers };
}

export function parse(path: string, headers: RequestHeaders, json: unknown): ParsedRequest | undefined {
  if (path !== "/v1/messages") return undefined;
  const body = json as Body;
  const messages: ModelMessage[] = [
    { role: "system", text: contentText(body.system) },
    ...body.messages.flatMap(toMessages),
  ];
  const lastUser = messages.findLast(({ role }) => role === "user")?.text ?? "";
  const agent = headers["x-claude-code-agent-id"];
  return {
    purpose: COMPACTION.test(lastUser) ? "compaction" : body.tools?.length || agent ? "turn" : "side",
    ...(agent ? { agent: String(agent) } : {}),
    messages,
    offered: readOffered(body, messages),
  };
}

export function encode(reply: Reply): string {
  const call = "call" in reply ? reply.call : undefined;
  const usage = { input_tokens: call?.fillsContext ? FULL_CONTEXT : 1, output_tokens: 1 };
  const message = { id: `msg_${reply.id}`, type: "message", role: "assistant", model: "scripted", content: [], usage };
  const [block, delta] =
    "call" in reply
      ? [
          { type: "tool_use", id: reply.id, name: reply.call.name, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(reply.call.input) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text: reply.text },
        ];
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ]
    .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
    .join("");
}
