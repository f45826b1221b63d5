import { isObject, type Payload, type Questions } from "@hostpack/core";
import { Call, type ProgressReport } from "../server/call";
import { INVALID_PARAMS, type Refuse } from "../server/protocol";
import { askThrough, type Form, type Reply } from "./questions";

// In the stateless era a client answers a question by repeating the call. Running the tool again would repeat what it
// did before it asked, so the tool waits here, and `requestState` is only a random ticket that works once.

const PATIENCE_MILLISECONDS = 3_600_000;
const MAX_WAITING = 1000;
const METHOD = "elicitation/create";

/** One `tools/call` request. In the stateless era a tool's run can span several. */
export interface Leg {
  /** `name`, `arguments`, `requestState` and `inputResponses`. */
  params: Payload;
  modern: boolean;
  /** The client's. */
  capabilities: unknown;
  /** The credentials of an HTTP request. Only the same ones can answer. */
  caller?: string;
  signal: AbortSignal;
  report?(progress: ProgressReport): void;
  /** Sends the client a message of the server's own. */
  send(message: object): void;
}

export type StartTool = (
  call: Call,
  report: (progress: ProgressReport) => void,
  questions: Questions,
) => Promise<object>;

export interface Desk {
  /** Starts the tool, or lets it go on. Gives its result, or in the stateless era its next question. */
  call(leg: Leg, start: StartTool): Promise<object>;
  /** Takes a client's response to `elicitation/create`. False when nothing waits for it. */
  receive(response: Payload, caller?: string): boolean;
}

interface Run {
  call: Call;
  first: Leg;
  /** What a repeated call must match. */
  identity: string;
  result?: Promise<object>;
  /** The request that is open, and how to answer it. */
  open?: { leg: Leg; answer(result: object): void };
}

interface Waiting {
  run: Run;
  form: Form;
  settle(reply: Reply | undefined): void;
}

export function showsForms(capabilities: unknown): boolean {
  const { elicitation } = Object(capabilities);
  return isObject(elicitation) && ("form" in elicitation || !("url" in elicitation));
}

function identityOf({ params, caller }: Leg): string {
  return JSON.stringify([params.name, params.arguments ?? {}, caller]);
}

function asReply(value: unknown): Reply | undefined {
  return ["accept", "decline", "cancel"].includes(Object(value).action) ? (value as Reply) : undefined;
}

/** A form's name in `inputRequests`: that of its fields. */
function keyOf({ requestedSchema }: Form): string {
  return Object.keys(Object(requestedSchema.properties)).join("-");
}

function replyIn({ params }: Leg, form: Form): Reply | undefined {
  return asReply(Object(params.inputResponses)[keyOf(form)]);
}

function inputRequired(form: Form, requestState: string): object {
  const inputRequests = { [keyOf(form)]: { method: METHOD, params: form } };
  return { resultType: "input_required", inputRequests, requestState };
}

async function attend(run: Run, leg: Leg): Promise<object> {
  const cancel = (): void => run.call.cancel();
  if (leg.signal.aborted) cancel();
  leg.signal.addEventListener("abort", cancel);
  try {
    return await new Promise((answer, fail) => {
      run.open = { leg, answer };
      run.result?.then(answer, fail);
    });
  } finally {
    run.open = undefined;
    leg.signal.removeEventListener("abort", cancel);
  }
}

/** Keeps the questions that await an answer, for both transports. */
export function createDesk(refuse: Refuse): Desk {
  const waiting = new Map<string, Waiting>();

  function put(run: Run, form: Form): Promise<Reply | undefined> {
    const { call, first } = run;
    const ticket = crypto.randomUUID();
    if (waiting.size >= MAX_WAITING) waiting.values().next().value?.run.call.cancel();
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => call.cancel(), PATIENCE_MILLISECONDS);
      timer.unref?.();
      const close = (): void => {
        waiting.delete(ticket);
        clearTimeout(timer);
        call.signal.removeEventListener("abort", withdraw);
      };
      // The question throws, so that a tool which goes ahead on "unavailable" does not do so for a call that has ended.
      const withdraw = (): void => {
        close();
        if (!first.modern) first.send({ method: "notifications/cancelled", params: { requestId: ticket } });
        reject(new Error("the call ended before its question was answered"));
      };
      call.signal.addEventListener("abort", withdraw);
      const settle = (reply: Reply | undefined): void => {
        close();
        resolve(reply);
      };
      waiting.set(ticket, { run, form, settle });
      if (first.modern) run.open?.answer(inputRequired(form, ticket));
      else first.send({ id: ticket, method: METHOD, params: form });
    });
  }

  function begin(leg: Leg, start: StartTool): Promise<object> {
    const call = new Call();
    const run: Run = { call, first: leg, identity: identityOf(leg) };
    let asked = 0;
    const questions = askThrough(async (form, isConfirmation) => {
      if (call.over) throw new Error("the call ended before its question was asked");
      if (!showsForms(leg.capabilities)) return undefined;
      // A client may send the first form's values ahead. Consent counts only as the answer to a question that was put.
      const sentAhead = !asked++ && leg.modern && !isConfirmation && replyIn(leg, form);
      return sentAhead || put(run, form);
    });
    run.result = start(call, (progress) => run.open?.leg.report?.(progress), questions).finally(() => {
      call.over = true;
    });
    return attend(run, leg);
  }

  async function resume(leg: Leg, ticket: string): Promise<object> {
    const question = waiting.get(ticket);
    if (!question?.run.first.modern || question.run.identity !== identityOf(leg)) {
      const why = "it was answered, it expired, or it was asked by another call or process";
      return refuse(INVALID_PARAMS, `No question waits for this requestState: ${why}. Call the tool afresh.`);
    }
    const reply = replyIn(leg, question.form);
    if (!reply) return inputRequired(question.form, ticket);
    const result = attend(question.run, leg);
    question.settle(reply);
    return result;
  }

  return {
    call(leg, start) {
      const { requestState } = leg.params;
      return leg.modern && requestState !== undefined ? resume(leg, requestState as string) : begin(leg, start);
    },
    receive({ id, result }, caller) {
      const question = waiting.get(id as string);
      if (!question || question.run.first.modern || question.run.first.caller !== caller) return false;
      question.settle(asReply(result));
      return true;
    },
  };
}
