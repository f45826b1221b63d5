import type { HostName } from "@hostpack/core";
import type { CallResult, HostDriver, ModelCall, Offered, Reply, Step, StepContext } from "@hostpack/host-kit/testing";
import type { ModelRequest, StepResult } from "./types";

type Move = { text: string } | { call: ModelCall };

/** The main loop or one subagent: it yields a move, and is resumed with the request that follows. */
type Loop = Generator<Move, void, ModelRequest>;

export const NOTHING_OFFERED: Offered = { skills: [], agents: [], tools: [], servers: [] };

export function blankResult(step: Step, host: HostName, isSkipped = false): StepResult {
  const skipped = isSkipped || (step.hosts !== undefined && !step.hosts.includes(host));
  const steps = step.kind === "agent" ? (step.steps ?? []).map((inner) => blankResult(inner, host, skipped)) : [];
  return { step, status: skipped ? "skipped" : "not-reached", text: "", output: "", calls: [], steps, requests: [] };
}

/** What a request holds that came after the model last spoke. */
export function newText({ messages }: ModelRequest): string {
  return messages
    .slice(messages.findLastIndex(({ role }) => role === "assistant") + 1)
    .map(({ text }) => text)
    .join("\n\n");
}

/** A list stays in force when a compaction drops it from the conversation, and so does a tool that was found. */
export function mergeOffered(old: Offered, latest: Offered): Offered {
  const tools = new Map(
    old.tools.filter(({ deferred }) => deferred).map((tool) => [`${tool.namespace}/${tool.name}`, tool]),
  );
  for (const tool of latest.tools) {
    const key = `${tool.namespace}/${tool.name}`;
    if (tool.inputSchema || !tools.has(key)) tools.set(key, tool);
  }
  const newest = <T>(before: T[], after: T[], key: (item: T) => string): T[] => [
    ...new Map([...before, ...after].map((item) => [key(item), item])).values(),
  ];
  return {
    skills: newest(old.skills, latest.skills, ({ id }) => id),
    agents: newest(old.agents, latest.agents, ({ id }) => id),
    servers: newest(old.servers, latest.servers, ({ name }) => name),
    tools: [...tools.values()],
  };
}

/** The scripted model: answers each request with the next move of the loop that sent it. */
export class Player {
  /** The result that counts for each step. The host's verdict on it is known only once the host has ended. */
  readonly answers = new Map<StepResult, CallResult>();
  /** The steps under way, outermost first. */
  readonly underWay: StepResult[] = [];
  private readonly loops = new Map<string | undefined, { loop: Loop; owner?: StepResult }>();
  private readonly offered = new Map<string | undefined, Offered>();
  private readonly lastIds = new Map<string | undefined, string>();
  private pending: StepResult[] = [];
  private compactions = 0;
  private replies = 0;

  constructor(
    private readonly session: HostDriver,
    private readonly context: Omit<StepContext, "offered" | "compactions">,
    private readonly sideReply: string | undefined,
  ) {}

  /** Gives the main loop the steps that follow the user's next prompt. */
  load(steps: StepResult[]): void {
    this.pending = steps;
    this.loops.delete(undefined);
  }

  reply(request: ModelRequest): Reply {
    const id = `call_${++this.replies}_${Math.trunc(request.time).toString(36)}`;
    if (request.purpose === "side") return { id, text: this.sideReply ?? newText(request) };
    if (request.purpose === "compaction") {
      this.compactions++;
      return { id, text: "<summary>The script is under way.</summary>" };
    }
    const { agent } = request;
    this.offered.set(agent, mergeOffered(this.offered.get(agent) ?? NOTHING_OFFERED, request.offered));
    const entry = this.loops.get(agent) ?? this.startLoop(agent);
    entry.owner?.requests.push(request);
    const move = entry.loop.next(request).value ?? { text: "Done." };
    this.lastIds.set(agent, id);
    return { id, ...move };
  }

  private startLoop(agent: string | undefined): { loop: Loop; owner?: StepResult } {
    const isWaiting = ({ step, requests }: StepResult): boolean => step.kind === "agent" && requests.length === 0;
    const owner = agent === undefined ? undefined : this.underWay.findLast(isWaiting);
    const entry = { loop: this.play(agent === undefined ? this.pending : (owner?.steps ?? []), agent), owner };
    this.loops.set(agent, entry);
    return entry;
  }

  private *play(results: StepResult[], agent: string | undefined): Loop {
    for (const result of results.filter(({ status }) => status === "not-reached")) {
      const { step } = result;
      if (step.kind === "say") {
        result.status = "ok";
        result.text = newText(yield { text: step.text });
      } else {
        this.underWay.push(result);
        yield* this.perform(result, agent);
        this.underWay.splice(this.underWay.indexOf(result), 1);
      }
    }
  }

  private *perform(result: StepResult, agent: string | undefined): Loop {
    const { step } = result;
    if (step.kind === "say" || step.kind === "prompt" || step.kind === "invoke") return;
    const offered = this.offered;
    const performance = this.session.perform(step, {
      ...this.context,
      compactions: () => this.compactions,
      get offered(): Offered {
        return offered.get(agent) ?? NOTHING_OFFERED;
      },
    });
    const compactions = this.compactions;
    let next = performance.next();
    while (!next.done) {
      const { fillsContext: _, ...call } = next.value;
      result.calls.push(call);
      const request = yield { call: next.value };
      const id = this.lastIds.get(agent) ?? "";
      const message = request.messages.findLast(({ callId }) => callId === id);
      result.text = step.kind === "compact" ? request.text : newText(request);
      next = performance.next({ id, call, output: message?.text ?? "", isError: message?.isError ?? false });
    }
    const outcome = next.value;
    if (outcome && "reason" in outcome) {
      Object.assign(result, outcome, { text: "" });
    } else if (step.kind === "compact" && compactions === this.compactions) {
      Object.assign(result, { status: "unsupported", reason: "The host did not compact a full context." });
    } else {
      result.status = "ok";
      if (!outcome || step.kind === "compact") return;
      result.output = outcome.output;
      this.answers.set(result, outcome);
    }
  }
}
