import type {
  CheckedResult,
  DecodedEvent,
  HookCodec,
  HostSettings,
  JsonObject,
  Payload,
  ServerHost,
} from "@hostpack/core";
import { decodeEvent, optionalText, responseText, unlessEmpty } from "@hostpack/host-kit/runtime";
import { isOwnReason, noteStop, saidSinceKeptGoing, saidSoFar } from "./continuation";
import { toolCall } from "./tool-call";

export { changes } from "./changes";

const UNTRUSTED = /^<untrusted_context>\n(.*)\n<\/untrusted_context>$/s;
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
  const text = modelParts(raw)
    .map((part) => part.replace(UNTRUSTED, "$1"))
    .join("\n");
  const output = isShell ? text.replace(/^Output: |\nProcess Group PGID: \d+$/g, "") : text;
  if (event === "PostToolUse") return error && !isShell ? undefined : { ...decoded, output };
  const gaveUp = tool?.kind === "agent" && (returnDisplay?.terminateReason ?? "GOAL") !== "GOAL";
  const failed = error || gaveUp || (isShell && FAILED_COMMAND.test(output.slice(-1000)));
  return failed ? { ...decoded, error: optionalText(error?.message) ?? output } : undefined;
}

function stopping(decoded: DecodedEvent): DecodedEvent {
  const { event, raw } = decoded;
  const since = saidSinceKeptGoing(raw);
  const continued = decoded.continued || since !== undefined;
  if (event === "Stop") return { ...decoded, continued, lastMessage: (since ?? saidSoFar(raw)).trim() || undefined };
  // The host's own subagents answer with an object.
  const [result] = Object.values(Object(raw.tool_input));
  return { ...decoded, continued, agent: { id: "", type: "" }, lastMessage: responseText(result) };
}

function denialReason({ deny, ask }: CheckedResult): string | undefined {
  return deny ?? (ask && `${ask} (This needs the user's approval, and a hook cannot ask for it in Gemini CLI.)`);
}

/** A blocked result reaches the model as the reason alone, and so does an error, so the context must go with it. */
function newResult({ replaceOutput, context }: CheckedResult, decoded?: DecodedEvent): string | undefined {
  const raw = decoded?.raw ?? {};
  const error = context && optionalText(Object(raw.tool_response).error?.message);
  const wasUntrusted = modelParts(raw).some((part) => UNTRUSTED.test(part));
  const marked = wasUntrusted && replaceOutput && `<untrusted_context>\n${replaceOutput}\n</untrusted_context>`;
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
    if (!decoded) return undefined;
    if (event.startsWith("PostToolUse")) return afterTool(decoded);
    if (event.endsWith("Stop")) return stopping(decoded);
    if (event === "SubagentStart")
      return { ...decoded, agent: { id: "", type: optionalText(Object(payload.tool_input).agent_name) ?? "" } };
    if (event !== "UserPromptSubmit") return decoded;
    // Without a terminal, the context from the session's start is put in front of the prompt.
    const prompt = String(decoded.prompt).replace(/^<hook_context>[^<]*<\/hook_context>\n\n/, "");
    return isOwnReason(payload) ? undefined : { ...decoded, prompt };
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
