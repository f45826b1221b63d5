import type { CheckedResult, Payload } from "@hostpack/core";
import { type EntryBox, type HookRunner, hookRunner, messageText, responseText } from "@hostpack/host-kit/runtime";
import { codec } from "../runtime";
import { type Context, type Pi, tell } from "./api";

type Delivery = Parameters<Pi["sendMessage"]>[1];

/** During a turn, Pi holds such a message until the turn's calls have their results. */
const AT_ONCE: Delivery = { triggerTurn: false };

function lastMessage({ sessionManager }: Context): string | undefined {
  const entry = sessionManager.getBranch().findLast(({ message }) => message?.role === "assistant");
  return messageText(entry?.message?.content) || undefined;
}

function sourceOf(reason: string, { sessionManager }: Context): string {
  if (reason === "new") return "clear";
  // 1.10.0 says "startup" for --continue too.
  return sessionManager.getBranch().some(({ type }) => type === "message") ? "resume" : "startup";
}

/** The author's hooks on an event are one bundle. Any other is hostpack's own, which gives only text. */
function merged(results: readonly CheckedResult[]): CheckedResult {
  const joined = (key: "context" | "message"): string => results.flatMap((result) => result[key] ?? []).join("\n\n");
  return Object.assign({}, ...results, { context: joined("context"), message: joined("message") });
}

/** Turns Pi's events into calls of the plugin's hooks, and their results into Pi's. */
export function connectHooks(pi: Pi, box: EntryBox, environment: Record<string, string>): void {
  const { plugin } = box;
  const hidden = (content: string): Parameters<Pi["sendMessage"]>[0] => ({
    customType: plugin,
    content,
    display: false,
  });
  // Pi loads an extension anew for each session, and a session has one folder.
  let runner: HookRunner<CheckedResult> | undefined;
  const hooksIn = ({ cwd }: Context): HookRunner<CheckedResult> => {
    runner ??= hookRunner(box, { codec, cwd, environment });
    return runner;
  };

  async function fire(event: string, context: Context, fields: Payload, delivery = AT_ONCE): Promise<CheckedResult> {
    const hooks = hooksIn(context);
    const tool = fields.tool_name as string | undefined;
    if (!hooks.wants(event, tool)) return {};
    const { cwd, sessionManager: session } = context;
    const place = { session_id: session.getSessionId(), transcript_path: session.getSessionFile() };
    const result = merged(await hooks.call(event, { ...place, leaf_id: session.getLeafId(), cwd, ...fields }, tool));
    if (result.message) tell(pi, context, plugin, result.message);
    const isRefusedPrompt = event === "UserPromptSubmit" && result.deny !== undefined;
    if (result.context && !isRefusedPrompt) pi.sendMessage(hidden(result.context), delivery);
    return result;
  }

  pi.on("session_start", async ({ reason }, context) => {
    hooksIn(context).warm("UserPromptSubmit", "PreToolUse");
    if (reason !== "reload") await fire("SessionStart", context, { source: sourceOf(reason, context) });
  });

  pi.on("session_shutdown", async ({ reason }, context) => {
    if (reason !== "reload") await fire("SessionEnd", context, { reason });
    runner?.close();
  });

  pi.on("input", async ({ text, source, streamingBehavior }, context) => {
    if (source === "extension") return undefined;
    const delivery: Delivery = streamingBehavior ? AT_ONCE : { deliverAs: "nextTurn" };
    const { deny } = await fire("UserPromptSubmit", context, { prompt: text }, delivery);
    if (deny === undefined) return undefined;
    tell(pi, context, plugin, deny);
    return { action: "handled" };
  });

  pi.on("tool_call", async ({ toolName, input }, context) => {
    const { deny, ask, rewrite } = await fire("PreToolUse", context, { tool_name: toolName, tool_input: input });
    if (deny !== undefined) return { block: true, reason: deny };
    if (ask !== undefined && !(context.hasUI && (await context.ui.confirm(`${plugin}: allow ${toolName}?`, ask)))) {
      const why = context.hasUI ? "The user refused this call" : "This call needs approval, and nobody can be asked";
      return { block: true, reason: `${why}: ${ask}` };
    }
    // Pi runs the very object that it handed over.
    for (const key of rewrite ? Object.keys(input) : []) delete input[key];
    Object.assign(input, rewrite);
    return undefined;
  });

  pi.on("tool_result", async ({ toolName, input, content, isError }, context) => {
    const call = { tool_name: toolName, tool_input: input };
    if (isError) return void (await fire("PostToolUseFailure", context, { ...call, error: responseText(content) }));
    const { replaceOutput: text } = await fire("PostToolUse", context, { ...call, tool_response: content });
    return text === undefined ? undefined : { content: [{ type: "text", text }] };
  });

  // Pi does not say that a hook has kept the turn going.
  let hasContinued = false;
  pi.on("agent_settled", () => {
    hasContinued = false;
  });
  pi.on("agent_before_settle", async ({ outcome, entries }, context) => {
    if (outcome !== "completed" || !hooksIn(context).wants("Stop")) return undefined;
    const fields = { stop_hook_active: hasContinued, last_assistant_message: lastMessage(context) };
    const { keepGoing } = await fire("Stop", context, fields);
    if (keepGoing === undefined) return undefined;
    hasContinued = true;
    return { continue: true, entries: [...entries, { type: "custom_message", ...hidden(keepGoing) }] };
  });

  pi.on("session_before_compact", async ({ reason }, context) => {
    await fire("PreCompact", context, { trigger: reason });
  });
  let restated: string | undefined;
  pi.on("session_compact", async ({ reason }, context) => {
    await fire("PostCompact", context, { trigger: reason });
    // Pi starts no session here, but what the hooks said at the start is gone.
    restated = (await fire("SessionStart", context, { source: "compact" })).context;
  });
  if (!box.hooks.some(({ event }) => event === "SessionStart")) return;
  // After a compaction in the middle of a turn, that message would come one request too late.
  pi.on("context", ({ messages }) => {
    const text = restated;
    restated = undefined;
    if (!text || messages.some(({ content }) => content === text)) return undefined;
    return { messages: [...messages, { role: "custom", ...hidden(text), timestamp: Date.now() }] };
  });
}
