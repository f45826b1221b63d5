import type {
  ModelMessage,
  Offered,
  OfferedPart,
  OfferedTool,
  ParsedRequest,
  RequestHeaders,
} from "@hostpack/host-kit/testing";
import { offeredPart, readChatRequest } from "@hostpack/host-kit/testing";

function readSkills(text: string): OfferedPart[] {
  const entries = text.matchAll(/<skill>\n\s*<name>(.*?)<\/name>.*?<location>(.*?)<\/location>\n<\/skill>/gs);
  return [...entries].map(([listing, id = "", location]) => ({
    ...offeredPart(id, listing),
    fromPlugin: location === "plugin",
  }));
}

function readOffered(tools: OfferedTool[], messages: ModelMessage[]): Offered {
  const task = tools.find(({ name }) => name === "task")?.description ?? "";
  const system = messages.filter(({ role }) => role === "system").map(({ text }) => text);
  return {
    skills: system.flatMap(readSkills),
    agents: [...task.matchAll(/^- \*\*(.+?)\*\*:.*$/gm)].map(([listing, id = ""]) => offeredPart(id, listing)),
    tools,
    // Copilot CLI 1.0.102 passes a plugin's instructions on only with `--allow-all-mcp-server-instructions`.
    servers: system
      .flatMap((text) => [...text.matchAll(/^<(\S+)-\*>\n(.*?)\n<\/\1-\*>$/gms)])
      .map(([, name = "", instructions = ""]) => ({ name, instructions })),
  };
}

export function parse(path: string, headers: RequestHeaders, json: unknown): ParsedRequest | undefined {
  const request = readChatRequest(path, json);
  if (!request) return undefined;
  const { messages, tools } = request;
  const interaction = String(headers["x-interaction-type"]);
  // No header tells two subagents apart, but each one's first message has its own time stamp.
  const agent = interaction.includes("subagent") ? messages.find(({ role }) => role === "user")?.text : undefined;
  return {
    purpose: interaction.includes("compact") ? "compaction" : tools.length || agent ? "turn" : "side",
    ...(agent ? { agent } : {}),
    messages,
    offered: readOffered(tools, messages),
  };
}
