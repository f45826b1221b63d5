// OpenAI's streamed chat completions, which many hosts speak to a model of the user's choice.
import { parseObject } from "../simulator/shared";
import { bearer, objectsIn, type SkillDetection } from "../skill-detection";
import type { ModelMessage, OfferedTool, Reply } from "./model";
import { contentText, dataLines } from "./shared";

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

/** The messages and tools of a request. Nothing for a request to another path. */
export function readChatRequest(
  path: string,
  json: unknown,
): { messages: ModelMessage[]; tools: OfferedTool[] } | undefined {
  if (path !== "/v1/chat/completions") return undefined;
  const { messages, tools = [] } = json as Body;
  return {
    messages: messages.map(({ role, content, tool_call_id }) => ({
      role,
      text: contentText(content),
      ...(tool_call_id ? { callId: tool_call_id } : {}),
    })),
    tools: tools
      .flatMap((tool) => tool.function ?? tool.custom ?? [])
      .map(({ name, description, parameters }) => ({ name, deferred: false, description, inputSchema: parameters })),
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

/** A driver's `encode`. */
export function encodeChatReply(reply: Reply): string {
  const tokens = "call" in reply && reply.call.fillsContext ? FULL_CONTEXT : 1;
  const usage = { prompt_tokens: tokens, completion_tokens: 1, total_tokens: tokens + 1 };
  const chunk = { id: `chat_${reply.id}`, object: "chat.completion.chunk" };
  const stream = dataLines([
    { ...chunk, choices: [{ index: 0, delta: { role: "assistant", ...toDelta(reply) } }] },
    { ...chunk, choices: [{ index: 0, delta: {}, finish_reason: "call" in reply ? "tool_calls" : "stop" }], usage },
  ]);
  return `${stream}data: [DONE]\n\n`;
}

/** For a host whose model loads a skill by calling `tool` with the skill's id in `field`. */
export function chatSkillDetection(tool: string, field: string): SkillDetection {
  return {
    authorize: bearer,
    finished: /"finish_reason":\s*"(stop|tool_calls)"/,
    chosenSkills: (body, offered) =>
      objectsIn(Object(body).messages)
        .flatMap((message) => objectsIn(message.tool_calls))
        .map((call) => Object(call.function))
        .filter(({ name }) => name === tool)
        .flatMap((call) => offered.filter(({ id }) => id === parseObject(call.arguments)?.[field])),
  };
}
