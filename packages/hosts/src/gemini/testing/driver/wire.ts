// The Gemini API, as Gemini CLI 0.72.0 speaks it.
import { compareText } from "@hostpack/core";
import type {
  ModelMessage,
  Offered,
  OfferedPart,
  OfferedTool,
  ParsedRequest,
  Reply,
  RequestHeaders,
  SkillDetection,
} from "@hostpack/host-kit/testing";
import { dataLines, objectsIn, offeredPart } from "@hostpack/host-kit/testing";
import { FINISH_TOOL } from "../../tool-names";

interface Part {
  text?: string;
  functionResponse?: { id?: string; name: string; response: { output?: unknown; error?: unknown } };
}

interface Body {
  systemInstruction?: { parts: Part[] };
  contents: { role: string; parts: Part[] }[];
  tools?: { functionDeclarations?: { name: string; description?: string; parametersJsonSchema?: unknown }[] }[];
}

const OWN_AGENTS = ["codebase_investigator", "cli_help", "generalist", "browser_agent"];
/** Past the threshold for compacting, and short of the window, at which it would send nothing more. */
const FULL_CONTEXT = 900_000;

/**
 * The host compacts only where a user's turn begins. So in place of this call the model stops with these words, and
 * when the host asks who is to speak next, it has the host say "Please continue."
 */
export const PAUSE = "A pause for the compaction.";

/** The host puts the tool's name in front of a call's id. */
const scriptedId = (id = ""): string => id.replace(/^.*__(?=call_)/s, "");

function toMessage(role: string, { text = "", functionResponse }: Part): ModelMessage {
  if (!functionResponse) return { role: role === "model" ? "assistant" : "user", text };
  const { output, error } = functionResponse.response;
  const result = error ?? output ?? "";
  return {
    role: "tool",
    text: typeof result === "string" ? result : JSON.stringify(result),
    callId: scriptedId(functionResponse.id),
    isError: error !== undefined,
  };
}

function listed(system: string, tag: string): OfferedPart[] {
  const entries = system.matchAll(new RegExp(`  <${tag}>\\n\\s*<name>(.*?)</name>.*?</${tag}>`, "gs"));
  return [...entries].map(([listing, name = ""]) => offeredPart(name, listing));
}

/** Models before Gemini 3 get their agents in this form. */
function listedPlainly(system: string): OfferedPart[] {
  const list = /sub-agents are available:\n\n(.*?)\n\nRemember/s.exec(system)?.[1] ?? "";
  return [...list.matchAll(/^- (\S+) -> .*/gm)].map(([listing, name = ""]) => offeredPart(name, listing));
}

function readOffered(system: string, typed: string, tools: OfferedTool[]): Offered {
  const ownerOf = (listing: string): string | undefined =>
    /<location>.*[\\/]extensions[\\/]([^\\/]+)/.exec(listing)?.[1];
  const servers = typed.matchAll(/tool server '(.*?)':\n---\[start of server instructions\]---\n(.*?)\n---\[end of/gs);
  return {
    // It lists them in whatever order the disk gives.
    skills: listed(system, "skill")
      .sort((a, b) => compareText(a.id, b.id))
      .map((skill) => ({
        ...skill,
        plugin: ownerOf(skill.listing),
        fromPlugin: !!ownerOf(skill.listing),
      })),
    agents: [...listed(system, "subagent"), ...listedPlainly(system)].map((agent) => ({
      ...agent,
      fromPlugin: !OWN_AGENTS.includes(agent.id),
    })),
    tools,
    servers: [...servers].map(([, name = "", instructions = ""]) => ({ name, instructions })),
  };
}

export function parse(path: string, _headers: RequestHeaders, json: unknown): ParsedRequest | undefined {
  if (!/:(streamG|g)enerateContent$/.test(path)) return undefined;
  const { systemInstruction, contents, tools: groups = [] } = json as Body;
  const system = systemInstruction?.parts.map(({ text }) => text).join("\n") ?? "";
  const said = contents.flatMap(({ role, parts }) => parts.map((part) => toMessage(role, part)));
  const tools = groups
    .flatMap(({ functionDeclarations = [] }) => functionDeclarations)
    .map(({ name, description, parametersJsonSchema }) => ({
      name,
      deferred: false,
      description,
      inputSchema: parametersJsonSchema,
    }));
  const opening = contents[0]?.parts.map(({ text }) => text).join("\n") ?? "";
  const isTurn = path.endsWith(":streamGenerateContent");
  // Only its role and its task tell one subagent's requests from another's.
  const isSubagent = isTurn && tools.some(({ name }) => name === FINISH_TOOL);
  const purpose = isTurn ? "turn" : system.includes("<state_snapshot>") ? "compaction" : "side";
  return {
    purpose,
    ...(isSubagent && { agent: system + opening }),
    // The scripted model echoes a request on the side, and a search would then find the whole system prompt.
    messages: purpose === "side" ? said : [{ role: "system", text: system }, ...said],
    offered: readOffered(system, opening, tools),
  };
}

function toPart(reply: Reply, request: ParsedRequest | undefined): object {
  if ("call" in reply && reply.call.name === PAUSE) return { text: PAUSE };
  if (request?.purpose === "side" && request.messages.at(-1)?.text.includes("who should logically speak next")) {
    const speaker = request.messages.at(-2)?.text === PAUSE ? "model" : "user";
    return { text: JSON.stringify({ reasoning: "Scripted.", next_speaker: speaker }) };
  }
  if ("call" in reply) return { functionCall: { id: reply.id, name: reply.call.name, args: reply.call.input } };
  const finish = request?.offered.tools.find(({ name }) => name === FINISH_TOOL);
  if (!finish) return { text: reply.text };
  // A subagent's last words are a call. The general one wants them in an object.
  const result =
    Object(finish.inputSchema).properties.result?.type === "object" ? { response: reply.text } : reply.text;
  return { functionCall: { id: reply.id, name: FINISH_TOOL, args: { result } } };
}

export function encode(reply: Reply, request?: ParsedRequest): string {
  const tokens = "call" in reply && reply.call.fillsContext ? FULL_CONTEXT : 1;
  const response = {
    candidates: [{ index: 0, finishReason: "STOP", content: { role: "model", parts: [toPart(reply, request)] } }],
    usageMetadata: { promptTokenCount: tokens, candidatesTokenCount: 1, totalTokenCount: tokens + 1 },
  };
  // The host streams only the turns of a conversation.
  return (request?.purpose ?? "turn") === "turn" ? dataLines([response]) : JSON.stringify(response);
}

export const skillDetection: SkillDetection = {
  authorize: (key) => ({ "x-goog-api-key": key }),
  query: "?alt=sse",
  finished: /"finishReason":\s*"STOP"/,
  chosenSkills: (body, offered) =>
    objectsIn(Object(body).contents)
      .flatMap(({ parts }) => objectsIn(parts))
      .map(({ functionCall }) => Object(functionCall))
      .filter(({ name }) => name === "activate_skill")
      .flatMap(({ args }) => offered.filter(({ id }) => id === args?.name)),
};
