import type { Payload, Subagent, TranscriptEntry } from "@hostpack/core";
import { type HookRunner, hookRunner } from "@hostpack/host-kit/runtime";
import { AS_BUN } from "../as-node";
import { type Answer, PROJECT_VARIABLE } from "../layout";
import { codec } from "../runtime";
import { Callers } from "./callers";
import { type Box, bodyOf, mayUse, nodeFor } from "./contents";

/** What the two versions do in their own ways. */
export interface Version {
  major: 1 | 2;
  project: string;
  describe(sessionId: string): Promise<{ parentID?: string; agent?: string }>;
  transcript(sessionId: string): Promise<TranscriptEntry[]>;
  tell?(message: string): void;
}

export interface Session {
  id: string;
  /** The user's session, which is this one unless it is a subagent's. */
  rootId: string;
  agent?: Subagent;
  isStarted?: boolean;
  /** From the hooks at its start. It goes with every request, and so outlasts a compaction. */
  context?: string;
  /** A hook has kept this turn going. */
  continued?: boolean;
  /** What started the compaction that is under way. */
  compacting?: string;
  /** Work that OpenCode does not wait for, and that must be done before the next request. */
  settled: Promise<unknown>;
}

/** A call that is under way. */
export interface Call {
  sessionId: string;
  tool: string;
  input: unknown;
  /** What the PreToolUse hooks said. */
  answer: Answer;
  /** It never ran, since a hook or the user said no. */
  isRefused?: boolean;
}

export function joined(...texts: (string | undefined)[]): string {
  return texts.filter(Boolean).join("\n\n");
}

/** Turns what happens in one project into hostpack's events. */
export class Events {
  readonly hooks: HookRunner<Answer>;
  readonly callers: Callers;
  private readonly sessions = new Map<string, Promise<Session>>();
  private rules: string | undefined;

  constructor(
    private readonly box: Box,
    private readonly version: Version,
  ) {
    const { project } = version;
    const environment = { ...AS_BUN, ...nodeFor(box), [PROJECT_VARIABLE]: project };
    this.hooks = hookRunner(box, { codec, cwd: project, environment });
    this.callers = new Callers(box);
  }

  session(id: string): Promise<Session> {
    const known = this.sessions.get(id) ?? this.lookUp(id);
    this.sessions.set(id, known);
    return known;
  }

  private async lookUp(id: string): Promise<Session> {
    const { parentID, agent: type = "" } = await this.version.describe(id).catch((thrown) => {
      this.sessions.delete(id);
      throw thrown;
    });
    const settled = Promise.resolve();
    if (!parentID) return { id, rootId: id, settled };
    return { id, rootId: (await this.session(parentID)).rootId, agent: { id, type }, settled };
  }

  private async fire(event: string, { rootId, agent }: Session, fields: Payload = {}, tool?: string): Promise<Answer> {
    const { hooks, version } = this;
    if (!hooks.wants(event, tool)) return {};
    const payload = {
      hook_event_name: event,
      major_version: version.major,
      session_id: rootId,
      cwd: version.project,
      agent_id: agent?.id,
      agent_type: agent?.type,
      // Without it, the hook that asks is the one that fails.
      transcript: this.box.data.readsTranscript.includes(event)
        ? await version.transcript(rootId).catch(() => undefined)
        : undefined,
      ...fields,
    };
    const answers = await hooks.call(event, payload, tool);
    for (const { message } of answers) if (message) version.tell?.(message);
    return { ...Object.assign({}, ...answers), context: joined(...answers.map(({ context }) => context)) };
  }

  private async fireAbout(event: string, { sessionId, tool, input }: Call, fields?: Payload): Promise<Answer> {
    return this.fire(event, await this.session(sessionId), { tool_name: tool, tool_input: input, ...fields }, tool);
  }

  /** Gives the context for a prompt, and throws if a hook refuses it. A session's first prompt starts the session. */
  async prompt(sessionId: string, prompt: string): Promise<string | undefined> {
    const session = await this.session(sessionId);
    session.continued = false;
    if (!session.isStarted) {
      session.isStarted = true;
      this.hooks.warm("PreToolUse");
      const hasPast = async (): Promise<boolean> => (await this.version.transcript(sessionId)).length > 0;
      const source = !session.agent && this.hooks.wants("SessionStart") && (await hasPast()) ? "resume" : "startup";
      session.context = (
        await this.fire(session.agent ? "SubagentStart" : "SessionStart", session, { source })
      ).context;
    }
    if (session.agent) return undefined;
    const { deny, context } = await this.fire("UserPromptSubmit", session, { prompt });
    if (deny === undefined) return context;
    this.version.tell?.(deny);
    throw new Error(deny);
  }

  /** What every request of a session adds to the system prompt. */
  async standingText(sessionId: string): Promise<string> {
    const session = await this.session(sessionId);
    await session.settled;
    this.rules ??= joined(...this.box.data.rules.map((file) => bodyOf(this.box, file)));
    return joined(this.rules, session.context);
  }

  /** Throws if the call must not run. */
  async beforeCall(sessionId: string, tool: string, input: unknown): Promise<Call> {
    const agent = (await this.session(sessionId)).agent?.type;
    if (!mayUse(this.box, agent, tool)) throw new Error(`The agent ${agent} may not use ${tool}.`);
    const call: Call = { sessionId, tool, input, answer: {} };
    call.answer = await this.fireAbout("PreToolUse", call);
    const { deny, rewrite, context } = call.answer;
    if (deny !== undefined) throw new Error(joined(deny, context));
    call.input = rewrite ?? input;
    return call;
  }

  /** The hooks' answer to a question that OpenCode has for the user. */
  async permission(call: Call): Promise<Answer> {
    const answer = await this.fireAbout("PermissionRequest", call);
    call.isRefused ||= answer.deny !== undefined;
    return answer;
  }

  /** `exit` is a command's code: both versions count one that failed as a success. */
  async afterCall(call: Call, output: string, exit: unknown): Promise<Answer> {
    const { replaceOutput, context } = await this.fireAbout("PostToolUse", call, { tool_response: output });
    const error = joined(`Exit code ${exit}`, replaceOutput ?? output);
    const failure = exit ? await this.fireAbout("PostToolUseFailure", call, { error }) : {};
    return { replaceOutput, context: joined(call.answer.context, context, failure.context) };
  }

  /** Gives the text to add to the error. */
  async afterFailure(call: Call, error: string): Promise<string> {
    const { context } = call.isRefused ? ({} as Answer) : await this.fireAbout("PostToolUseFailure", call, { error });
    return joined(call.answer.context, context);
  }

  /** Gives the reason for another turn, if a hook has one. */
  async stop(sessionId: string, lastMessage: () => Promise<string | undefined>): Promise<string | undefined> {
    const session = await this.session(sessionId);
    const event = session.agent ? "SubagentStop" : "Stop";
    if (!this.hooks.wants(event)) return undefined;
    const fields = { stop_hook_active: !!session.continued, last_assistant_message: await lastMessage() };
    const { keepGoing } = await this.fire(event, session, fields);
    session.continued = keepGoing !== undefined;
    return keepGoing;
  }

  async beforeCompaction(sessionId: string, trigger: string): Promise<void> {
    const session = await this.session(sessionId);
    session.compacting = trigger;
    await this.fire("PreCompact", session, { trigger });
  }

  /** Does nothing unless one was under way. */
  async afterCompaction(sessionId: string): Promise<void> {
    const session = await this.session(sessionId);
    const trigger = session.compacting;
    if (!trigger) return;
    session.compacting = undefined;
    session.settled = this.fire("PostCompact", session, { trigger }).then(async () => {
      const { context } = await this.fire("SessionStart", session, { source: "compact" });
      if (context) session.context = context;
    });
    await session.settled;
  }

  async end(): Promise<void> {
    const sessions = await Promise.allSettled(this.sessions.values());
    const ending = sessions.flatMap((each) => (each.status === "fulfilled" ? each.value : []));
    await Promise.all(ending.map(({ settled }) => settled));
    const own = ending.filter(({ isStarted, agent }) => isStarted && !agent);
    await Promise.all(own.map((session) => this.fire("SessionEnd", session, { reason: "other" })));
    this.hooks.close();
    this.callers.clear();
  }
}
