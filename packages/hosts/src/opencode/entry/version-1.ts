// OpenCode 1.19.5 calls the functions that a plugin returns. Each answers by changing its last argument, or by throwing.
import type { Payload, TranscriptEntry } from "@hostpack/core";
import { responseText } from "@hostpack/host-kit/runtime";
import { type Box, expandCommand, nodeFor } from "./contents";
import { type Call, Events, joined } from "./events";
import { logFailure } from "./log";
import { type Config, configure } from "./version-1-config";

interface Part {
  type: string;
  sessionID: string;
  text?: string;
  synthetic?: boolean;
  /** On a compaction. */
  auto?: boolean;
  callID?: string;
  state?: { status: string; output?: string; error?: string };
}

interface Info {
  id: string;
  sessionID: string;
  role: "user" | "assistant";
  agent?: string;
  model?: { variant?: string };
  finish?: string;
  error?: unknown;
  summary?: unknown;
}

interface Message {
  info: Info;
  parts: Part[];
}

type Request<Result = unknown> = (options: object) => Promise<{ data?: Result }>;

export interface PluginInput {
  directory: string;
  client: {
    session: {
      get: Request<{ parentID?: string; agent?: string }>;
      messages: Request<Message[]>;
      prompt: Request<Message>;
    };
    tui: { showToast: Request };
    /** Unlike the methods beside it, the one that answers a permission takes no reason. */
    _client: { post: Request };
  };
}

interface CallInput {
  tool: string;
  sessionID: string;
  callID: string;
}

/** An MCP tool has `content`, and any other has `output`. */
interface CallOutput {
  output?: string;
  content?: object[];
  attachments?: unknown;
  metadata?: { exit?: number; output?: string; sessionId?: string; background?: boolean };
}

interface BusEvent {
  type: string;
  properties: { id?: string; sessionID: string; info?: Info; part?: Part; tool?: { callID: string } };
}

const USERS_REFUSAL = /^The user (rejected permission|has specified a rule)/;

function textOf(parts: readonly Part[]): string {
  return joined(...parts.filter(({ type }) => type === "text").map(({ text }) => text));
}

function entriesOf({ info, parts }: Message): TranscriptEntry[] {
  return parts.flatMap(({ type, text, synthetic, state }): TranscriptEntry[] => {
    if (type === "text") return text && !synthetic && info.summary !== true ? [{ role: info.role, text }] : [];
    const output = state?.output ?? state?.error;
    return output === undefined ? [] : [{ role: "tool", text: output }];
  });
}

/** `opencode run` closes the project as soon as the session is idle, which would cut short a turn begun by then. */
function endsWhenIdle(): boolean {
  const { argv } = process;
  return argv.includes("run") && !argv.includes("--interactive") && !argv.includes("-i");
}

function hooksFor(box: Box, { client, directory }: PluginInput, onEnd: () => void): object {
  const log = (thrown: unknown): void => logFailure(box, thrown);
  const messagesOf = async (id: string, query?: object): Promise<Message[]> =>
    (await client.session.messages({ path: { id }, query, throwOnError: true })).data ?? [];
  const events = new Events(box, {
    major: 1,
    project: directory,
    describe: async (id) => (await client.session.get({ path: { id }, throwOnError: true })).data ?? {},
    transcript: async (id) => (await messagesOf(id)).flatMap(entriesOf),
    tell: (message) => void client.tui.showToast({ body: { title: box.plugin, message, variant: "info" } }).catch(log),
  });
  const calls = new Map<string, Call>();
  /** By the call. OpenCode stores a failure before a hook can see it, so each request gets the context anew. */
  const failureContexts = new Map<string | undefined, Promise<string>>();
  /** By the session: the prompt of a turn whose end the hooks have yet to see. */
  const openTurns = new Map<string, Info>();
  const triggers = new Map<string, string>();

  /** Asks the hooks about the end of a turn, and runs the turns that they want. Gives the last text of those. */
  async function finishTurn(id: string): Promise<string | undefined> {
    const turn = openTurns.get(id);
    openTurns.delete(id);
    if (!turn || !(events.hooks.wants("Stop") || events.hooks.wants("SubagentStop"))) return undefined;
    const { agent, model } = turn;
    let [last] = await messagesOf(id, { limit: 1 });
    let text: string | undefined;
    // A turn that failed, or that the user stopped, has not come to its end.
    while (last?.info.finish && last.info.finish !== "tool-calls" && !last.info.error) {
      const said = textOf(last.parts);
      const reason = await events.stop(id, async () => said || undefined);
      if (reason === undefined) break;
      const body = { agent, model, variant: model?.variant, parts: [{ type: "text", text: reason, synthetic: true }] };
      last = (await client.session.prompt({ path: { id }, body })).data;
      text = textOf(last?.parts ?? []);
    }
    return text;
  }

  async function answerPermission(id: string | undefined, call: Call): Promise<void> {
    const { deny, allow } = call.answer.allow ? call.answer : await events.permission(call);
    if (deny === undefined && !allow) return;
    const body = deny === undefined ? { reply: "once" } : { reply: "reject", message: deny };
    await client._client.post({
      url: `/permission/${id}/reply`,
      body,
      headers: { "Content-Type": "application/json" },
    });
  }

  function notePart({ type, sessionID, auto, callID = "", state }: Part): void {
    if (type === "compaction") triggers.set(sessionID, auto ? "auto" : "manual");
    const call = state?.status === "error" && calls.get(callID);
    if (!call) return;
    calls.delete(callID);
    events.callers.leave(callID);
    call.isRefused ||= USERS_REFUSAL.test(state.error ?? "");
    failureContexts.set(callID, events.afterFailure(call, state.error ?? ""));
  }

  async function onEvent({ type, properties: { id, sessionID, part, tool } }: BusEvent): Promise<void> {
    if (type === "session.idle") events.callers.leave(sessionID);
    const asked = type === "permission.asked" && calls.get(tool?.callID ?? "");
    if (asked) await answerPermission(id, asked);
    else if (type === "message.part.updated" && part) notePart(part);
    else if (type === "session.compacted") await events.afterCompaction(sessionID);
    else if (type === "session.idle" && !endsWhenIdle() && !(await events.session(sessionID)).agent)
      await finishTurn(sessionID);
  }

  return {
    config: async (config: Config) => configure(box, directory, events.callers.environment, config),
    "shell.env": async (_input: unknown, { env }: { env: Record<string, string> }) =>
      void Object.assign(env, nodeFor(box, env)),
    // OpenCode neither waits for this one nor catches what it throws.
    event: ({ event }: { event: BusEvent }) => onEvent(event).catch(log),

    async "chat.message"(_input: unknown, { message, parts }: { message: Info; parts: (Part & Payload)[] }) {
      const typed = parts.find(({ type, synthetic }) => type === "text" && !synthetic);
      if (!typed) return;
      const context = await events.prompt(message.sessionID, typed.text ?? "");
      openTurns.set(message.sessionID, message);
      typed.text = expandCommand(box, typed.text ?? "") ?? typed.text;
      // Parts are sorted by their ids.
      if (context) parts.push({ ...typed, id: `${typed.id}-${box.plugin}`, text: context, synthetic: true });
    },

    async "experimental.chat.system.transform"(
      { sessionID }: { sessionID?: string },
      { system }: { system: string[] },
    ) {
      const text = sessionID && (await events.standingText(sessionID));
      // Some providers take only one system message.
      if (text) system.push(joined(system.pop(), text));
    },

    async "experimental.chat.messages.transform"(_input: unknown, { messages }: { messages: Message[] }) {
      for (const { callID, state } of failureContexts.size ? messages.flatMap(({ parts }) => parts) : [])
        if (state?.status === "error") state.error = joined(state.error, await failureContexts.get(callID));
    },

    async "tool.execute.before"({ tool, sessionID, callID }: CallInput, { args }: { args: Payload }) {
      const call = await events.beforeCall(sessionID, tool, args);
      const { ask, rewrite, context } = call.answer;
      if (ask !== undefined) throw new Error(joined(ask, context));
      calls.set(callID, call);
      if (events.callers.areNeededBy(tool)) {
        await events.callers.enter(callID, await events.session(sessionID));
        // The user may have stopped it while it waited.
        if (!calls.has(callID)) events.callers.leave(callID);
      }
      if (!rewrite) return;
      // OpenCode ignores a new object.
      for (const key of Object.keys(args)) delete args[key];
      Object.assign(args, rewrite);
    },

    async "tool.execute.after"({ tool, sessionID, callID, args }: CallInput & { args: unknown }, result?: CallOutput) {
      const call = calls.get(callID) ?? { sessionId: sessionID, tool, input: args, answer: {} };
      calls.delete(callID);
      events.callers.leave(callID);
      if (!result) return;
      const { metadata = {} } = result;
      // A subagent's turns end here, while the call can still take its last answer.
      const answer = tool === "task" && !metadata.background && (await finishTurn(metadata.sessionId ?? ""));
      if (answer) result.output = result.output?.replace(/(?<=<task_result>\n).*(?=\n<\/task_result>)/s, () => answer);
      const output = result.output ?? responseText(result);
      const { replaceOutput, context } = await events.afterCall(call, output, tool === "bash" && metadata.exit);
      if (result.content) {
        if (replaceOutput !== undefined) result.content = [{ type: "text", text: replaceOutput }];
        if (context) result.content.push({ type: "text", text: context });
        return;
      }
      if (replaceOutput !== undefined) result.attachments = undefined;
      result.output = joined(replaceOutput ?? output, context);
    },

    "experimental.session.compacting": ({ sessionID }: { sessionID: string }) =>
      events.beforeCompaction(sessionID, triggers.get(sessionID) ?? "auto"),

    async dispose() {
      for (const id of endsWhenIdle() ? [...openTurns.keys()] : [])
        if (!(await events.session(id)).agent) await finishTurn(id).catch(log);
      onEnd();
      await events.end();
    },
  };
}

/** By the project. A turn that starts while OpenCode closes one loads the plugin again, and must find the same sessions. */
const running = new Map<string, object>();

export function serveVersion1(box: Box, input: PluginInput): object {
  const { directory } = input;
  const hooks = running.get(directory) ?? hooksFor(box, input, () => running.delete(directory));
  running.set(directory, hooks);
  return hooks;
}
