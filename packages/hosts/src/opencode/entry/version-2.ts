// OpenCode 2.2.5 hands a plugin its API. A hook answers by changing its argument, or by throwing.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { TranscriptEntry } from "@hostpack/core";
import { responseText } from "@hostpack/host-kit/runtime";
import { type Box, bodyOf, commandsOf, expandCommand, mayUse, nodeFor, serversOf } from "./contents";
import { type Call, Events, joined } from "./events";
import { logFailure } from "./log";
import type { Context, Message, ToolEvent } from "./version-2-types";

/** The permission under which a hook's question is put to the user. */
const HOOK_QUESTION = "hook";
const SERVER_WAIT_MILLISECONDS = 30_000;

function entriesOf({ type, text, content = [] }: Message): TranscriptEntry[] {
  if (type === "user") return text ? [{ role: "user", text }] : [];
  return (type === "assistant" ? content : []).flatMap(({ type, text, state }): TranscriptEntry[] => {
    if (type === "text") return text ? [{ role: "assistant", text }] : [];
    const output = state?.error?.message ?? state?.content;
    return output === undefined ? [] : [{ role: "tool", text: responseText(output) }];
  });
}

/** By the session: the messages that a compaction has taken out of its context, which is all that a plugin can read. */
type Compacted = Map<string, Message[]>;

function withEarlier(compacted: Compacted, sessionID: string, messages: readonly Message[]): Message[] {
  return [...new Map([...(compacted.get(sessionID) ?? []), ...messages].map((each) => [each.id, each])).values()];
}

function toolHooks(context: Context, events: Events): (() => Promise<unknown>)[] {
  /** By id. A script that the model runs with `execute` shares one with all its calls. */
  const calls = new Map<string | undefined, Call[]>();
  const underWay = (id: string | undefined, tool: string): Call | undefined =>
    calls.get(id)?.findLast((call) => call.tool === tool) ?? calls.get(id)?.at(-1);

  function forget(id: string, call: Call): void {
    const others = calls.get(id)?.filter((each) => each !== call) ?? [];
    if (others.length) calls.set(id, others);
    else calls.delete(id);
  }

  /** Throws unless the user agrees. Not every tool asks for a permission of its own that could carry the question. */
  async function askUser({ sessionID, agent, messageID, id }: ToolEvent, call: Call, question: string): Promise<void> {
    try {
      const source = { type: "tool", messageID, id };
      await context.permission.assert({ sessionID, agent, action: HOOK_QUESTION, resources: [question], source });
    } catch (thrown) {
      forget(id, call);
      // Anything but a refusal with a reason ends the turn, and must stay as it is.
      throw Object(thrown)._tag === "Tool.Error" ? new Error(joined((thrown as Error).message, question)) : thrown;
    }
  }

  return [
    () =>
      context.tool.hook("execute.before", async (event) => {
        const call = await events.beforeCall(event.sessionID, event.tool, event.input);
        event.input = call.input;
        if (events.callers.areNeededBy(event.tool))
          events.callers.note(event.sessionID, (await events.session(event.sessionID)).rootId);
        calls.set(event.id, [...(calls.get(event.id) ?? []), call]);
        if (call.answer.ask !== undefined) await askUser(event, call, call.answer.ask);
      }),

    () =>
      context.permission.hook("evaluate", async (event) => {
        const call = underWay(event.source?.id, event.action);
        if (!call || event.effect === "deny") return;
        if (event.action === HOOK_QUESTION) {
          if (call.answer.ask !== undefined) Object.assign(event, { effect: "ask", message: call.answer.ask });
        } else if (event.effect === "ask") {
          const { deny, allow } = call.answer.allow ? call.answer : await events.permission(call);
          if (deny !== undefined) Object.assign(event, { effect: "deny", message: deny });
          else if (allow) event.effect = "allow";
        }
      }),

    () =>
      context.tool.hook("execute.after", async (event) => {
        const { id, tool, sessionID, input, result, error } = event;
        const call = underWay(id, tool) ?? { sessionId: sessionID, tool, input, answer: {} };
        forget(id, call);
        if (error) {
          call.isRefused ||= /^Permission\./.test(error.error?._tag ?? "");
          const text = await events.afterFailure({ ...call, tool, input }, error.message);
          if (text)
            event.error = new (error.constructor as new (fields: object) => typeof error)({
              message: joined(error.message, text),
            });
        }
        if (!result) return;
        const output = responseText(result.content ?? result.output);
        const exit = tool === "shell" && result.metadata?.exit;
        const { replaceOutput, context: text } = await events.afterCall({ ...call, tool, input }, output, exit);
        if (replaceOutput === undefined && !text) return;
        const own = Array.isArray(result.content) ? result.content : [{ type: "text", text: output }];
        const kept = replaceOutput === undefined ? own : [{ type: "text", text: replaceOutput || " " }];
        const content = text ? [...kept, { type: "text", text }] : kept;
        // A script gets `output`, and the model `content`.
        event.result = { ...result, content, output: replaceOutput ?? result.output };
      }),
  ];
}

/** OpenCode sends a session's first request without waiting for MCP servers, and so without their tools. */
async function serversReady({ mcp, tool }: Context, { data }: Box, names: readonly string[]): Promise<void> {
  const deadline = Date.now() + SERVER_WAIT_MILLISECONDS;
  for (; names.length && Date.now() < deadline; await sleep(25)) {
    const statuses = new Map((await mcp.list()).data.map(({ name, status }) => [name, status.status]));
    if (names.some((name) => statuses.get(name) === "pending")) continue;
    const [own] = statuses.get(data.server?.name ?? "") === "connected" ? (data.server?.tools ?? []) : [];
    if (!own || (await tool.list()).some(({ id }) => id === own)) return;
  }
}

function sessionHooks(
  context: Context,
  box: Box,
  events: Events,
  servers: string[],
  compacted: Compacted,
): (() => Promise<unknown>)[] {
  const { session } = context;
  let ready: Promise<void> | undefined;
  return [
    () =>
      session.hook("prompt", async ({ sessionID, prompt }) => {
        const text = await events.prompt(sessionID, prompt.text);
        prompt.text = joined(expandCommand(box, prompt.text) ?? prompt.text, text);
        ready ??= serversReady(context, box, servers).catch(() => {});
        await ready;
      }),
    () =>
      session.hook("context", async ({ sessionID, agent, system, tools }) => {
        await events.afterCompaction(sessionID);
        const text = await events.standingText(sessionID);
        if (text) system.push({ type: "text", text });
        for (const tool of Object.keys(tools)) if (!mayUse(box, agent, tool)) delete tools[tool];
      }),
    () =>
      session.hook("compaction", async ({ sessionID }) => {
        const messages = await session.context({ sessionID });
        if (box.data.readsTranscript.length) compacted.set(sessionID, withEarlier(compacted, sessionID, messages));
        await events.beforeCompaction(
          sessionID,
          messages.findLast(({ type }) => type === "compaction")?.reason ?? "auto",
        );
      }),
    () =>
      session.hook("experimental.idle", async ({ sessionID }) => {
        const text = await events.stop(sessionID, async () => {
          const last = (await session.context({ sessionID })).slice(-1).flatMap(entriesOf).at(-1);
          return last?.role === "assistant" ? last.text : undefined;
        });
        if (text !== undefined) await session.synthetic({ sessionID, text });
      }),
  ];
}

function parts(context: Context, box: Box, { callers }: Events, servers: string[]): (() => Promise<unknown>)[] {
  const { skills, agents } = box.data;
  const addSkills = skills.map(({ id, description, file, invocation }) => () => {
    const [path, content] = [join(box.root, file), bodyOf(box, file)];
    const skill = { id, name: id, description, path, content, autoinvoke: invocation !== "user" };
    return context.skill.transform((editor) => editor.add(skill));
  });
  const addAgents = agents.map(({ id, description, file, model }) => () => {
    const [providerID, ...rest] = model?.split("/") ?? [];
    const own = { mode: "subagent", description, system: bodyOf(box, file) };
    const chosen = providerID && { model: { providerID, id: rest.join("/") } };
    return context.agent.transform((editor) => editor.update(id, (agent) => Object.assign(agent, own, chosen)));
  });
  const addCommands = commandsOf(box).map(
    ({ id, description }) =>
      () =>
        context.command.transform((editor) =>
          editor.add({
            name: id,
            description,
            // The prompt hook puts the command's text in the place of this.
            execute: ({ sessionID, prompt, delivery }) =>
              context.session.prompt({ ...prompt, sessionID, delivery, text: `/${id} ${prompt.text}` }),
          }),
        ),
  );
  const addServers = (): Promise<unknown> => {
    const entries = serversOf(box, context.location.directory, callers.environment);
    servers.push(...entries.map(([name]) => name));
    return context.mcp.transform((editor) => {
      // In code mode the model would reach a tool only from a script.
      for (const [name, server] of entries) if (!editor.get(name)) editor.set(name, { ...server, codemode: false });
    });
  };
  const addNode = (): Promise<unknown> =>
    context.shell.hook("create.before", async ({ env }) => void Object.assign(env, nodeFor(box, env)));
  return [...addSkills, ...addAgents, ...addCommands, addServers, addNode];
}

export async function serveVersion2(box: Box, context: Context): Promise<() => Promise<void>> {
  const log = (thrown: unknown): void => logFailure(box, thrown);
  const compacted: Compacted = new Map();
  const events = new Events(box, {
    major: 2,
    project: context.location.directory,
    describe: (sessionID) => context.session.get({ sessionID }),
    transcript: async (sessionID) =>
      withEarlier(compacted, sessionID, await context.session.context({ sessionID })).flatMap(entriesOf),
  });
  const servers: string[] = [];
  const ending = new AbortController();
  // A compaction that the user asks for is followed by no request.
  async function watchCompactions(): Promise<void> {
    for await (const { type, data } of context.event.subscribe({ signal: ending.signal }))
      if (type === "session.compaction.ended") events.afterCompaction(data.sessionID).catch(log);
  }
  const steps = [
    ...toolHooks(context, events),
    ...sessionHooks(context, box, events, servers, compacted),
    ...parts(context, box, events, servers),
  ];
  // If `setup` threw, OpenCode would drop the guards along with the part at fault.
  for (const register of steps) await Promise.resolve().then(register).catch(log);
  if (events.hooks.wants("PostCompact")) watchCompactions().catch((thrown) => ending.signal.aborted || log(thrown));
  return () => {
    ending.abort();
    return events.end();
  };
}
