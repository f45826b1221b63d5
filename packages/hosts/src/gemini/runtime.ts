import type {
  CheckedResult,
  DecodedEvent,
  HookCodec,
  HostSettings,
  JsonObject,
  Payload,
  ServerHost,
  Subagent,
} from "@hostpack/core";
import { decodeEvent, optionalText, responseText, unlessEmpty } from "@hostpack/host-kit/runtime";
import { isOwnReason, noteStop, saidSinceKeptGoing, saidSoFar } from "./continuation";
import { toolCall } from "./tool-call";
import { FINISH_TOOL } from "./tool-names";
import { contextOf, workingAgent } from "./transcript";
import { asTyped, asUntrusted, isUntrusted, unwrapped } from "./wrappers";

export { changes } from "./changes";
export { transcript } from "./transcript";

const FAILED_COMMAND = /\n(?:Exit Code|Signal): .*(?:\nBackground PIDs: .*)?$/;

/** The manifest hands a server each setting under this prefix as well, past the host's filter for secrets. */
export const FORWARDED_SETTINGS: HostSettings = {
  prefix: "HOSTPACK_SETTING_",
  how: "run `gemini extensions config <plugin>`",
};

function modelParts({ tool_response }: Payload): string[] {
  return [Object(tool_response).llmContent ?? []].flat().map((part) => optionalText(part) ?? responseText([part]));
}

/** 0.72.0 has one event after every call, and takes a failed command or subagent for a success. */
function afterTool(decoded: DecodedEvent): DecodedEvent | undefined {
  const { event, raw, tool } = decoded;
  const { error, returnDisplay } = Object(raw.tool_response);
  const isShell = tool?.kind === "shell";
  const text = modelParts(raw).map(unwrapped).join("\n");
  const output = isShell ? text.replace(/^Output: |\nProcess Group PGID: \d+$/g, "") : text;
  if (event === "PostToolUse") return error && !isShell ? undefined : { ...decoded, output };
  const gaveUp = tool?.kind === "agent" && (returnDisplay?.terminateReason ?? "GOAL") !== "GOAL";
  const failed = error || gaveUp || (isShell && FAILED_COMMAND.test(output.slice(-1000)));
  return failed ? { ...decoded, error: optionalText(error?.message) ?? output } : undefined;
}

/** A hook is told no id, so the kind stands for it. */
const subagent = (type = ""): Subagent => ({ id: type, type });

function stopping(decoded: DecodedEvent): DecodedEvent {
  const { event, raw } = decoded;
  const since = saidSinceKeptGoing(raw);
  const continued = decoded.continued || since !== undefined;
  if (event === "Stop") return { ...decoded, continued, lastMessage: (since ?? saidSoFar(raw)).trim() || undefined };
  // The host's own subagents answer with an object.
  const [result] = Object.values(Object(raw.tool_input));
  const lastMessage = responseText(Object(result).response ?? result);
  return { ...decoded, continued, agent: subagent(workingAgent(raw)), lastMessage };
}

function denialReason({ deny, ask }: CheckedResult): string | undefined {
  return deny ?? (ask && `${ask} (This needs the user's approval, and a hook cannot ask for it in Gemini CLI.)`);
}

/** A blocked result reaches the model as the reason alone, and so does an error, so the context must go with it. */
function newResult({ replaceOutput, context }: CheckedResult, decoded?: DecodedEvent): string | undefined {
  const raw = decoded?.raw ?? {};
  const error = context && optionalText(Object(raw.tool_response).error?.message);
  const wasUntrusted = modelParts(raw).some(isUntrusted);
  const marked = wasUntrusted && replaceOutput && asUntrusted(replaceOutput);
  const text = marked || (replaceOutput ?? (error || undefined));
  return text === undefined ? undefined : [text, context].filter(Boolean).join("\n\n") || " ";
}

export const codec: HookCodec = {
  host: "gemini",
  timeoutFailsOpen: true,
  // Exit code 2 adds a warning that the hook failed, so it is kept for code that could spoil the JSON.
  denialText: (result, { reachesFiles }) => (reachesFiles ? denialReason(result) : undefined),
  projectDir: (environment) => environment.GEMINI_PROJECT_DIR,
  dataDir: () => undefined,
  settings: FORWARDED_SETTINGS,

  decode(facts, payload) {
    const decoded = decodeEvent(facts, payload, (...call) => toolCall(...call, payload));
    const { event } = facts;
    // That call is the end of a subagent, and no use of a tool.
    if (!decoded || decoded.tool?.name === FINISH_TOOL) return undefined;
    // That hook sends a rule once to each agent.
    if (facts.hook.startsWith("_rules-PostToolUse")) decoded.agent = subagent(contextOf(payload));
    if (event.startsWith("PostToolUse")) return afterTool(decoded);
    if (event.endsWith("Stop")) return stopping(decoded);
    if (event === "SubagentStart")
      return { ...decoded, agent: subagent(optionalText(Object(payload.tool_input).agent_name)) };
    if (event !== "UserPromptSubmit") return decoded;
    return isOwnReason(payload) ? undefined : { ...decoded, prompt: asTyped(String(decoded.prompt)) };
  },

  encode(event, result, decoded) {
    const { rewrite, keepGoing, context, message } = result;
    if (decoded && event.endsWith("Stop")) noteStop(decoded, keepGoing);
    const reason = event.startsWith("PostToolUse") ? newResult(result, decoded) : (denialReason(result) ?? keepGoing);
    const input: JsonObject = Object(decoded?.raw.tool_input);
    const briefs = event === "SubagentStart" && context && decoded;
    const changed = briefs ? { prompt: `${input.prompt}\n\n${context}` } : rewrite;
    // An object even when it is empty, since with nothing on stdout the host takes stderr for the answer.
    return {
      ...(reason !== undefined && { decision: event === "Stop" ? "block" : "deny", reason }),
      systemMessage: message || undefined,
      hookSpecificOutput: unlessEmpty({
        // It replaces the whole input.
        tool_input: changed && { ...input, ...changed },
        additionalContext: briefs ? undefined : context || undefined,
      }),
    };
  },
};

export const server: ServerHost = {
  host: "gemini",
  client: "gemini-cli-mcp-client",
  // It starts a server in the project's folder.
  projectDir: () => process.cwd(),
  dataDir: () => undefined,
  settings: FORWARDED_SETTINGS,
};
