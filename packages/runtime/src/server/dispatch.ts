import { isObject } from "@hostpack/core";
import { describeError } from "../process/describe-error";
import { Call } from "./call";
import type { Methods } from "./methods";
import {
  BATCH_VERSION,
  errorLine,
  INTERNAL_ERROR,
  INVALID_PARAMS,
  INVALID_REQUEST,
  isRequestId,
  PARSE_ERROR,
  ProtocolError,
  type RequestId,
} from "./protocol";

/** A line to send, or nothing for a notification or a cancelled call. */
type Answer = string | undefined;

export interface Dispatcher {
  /** Never throws. */
  receive(line: string): void;
  readonly inFlight: ReadonlyMap<RequestId, Call>;
}

function failureLine(id: RequestId, thrown: unknown): string {
  return errorLine(
    id,
    thrown instanceof ProtocolError ? thrown : new ProtocolError(INTERNAL_ERROR, describeError(thrown)),
  );
}

/** JSON-RPC: reads lines, tracks calls, and sends each request one answer. */
export function createDispatcher(methods: Methods, send: (line: string) => void): Dispatcher {
  const inFlight = new Map<RequestId, Call>();

  async function finish(id: RequestId, call: Call, pending: Promise<object>): Promise<Answer> {
    inFlight.set(id, call);
    let line: string;
    try {
      line = JSON.stringify({ jsonrpc: "2.0", id, result: await pending });
    } catch (thrown) {
      line = failureLine(id, thrown);
    }
    if (inFlight.get(id) === call) inFlight.delete(id);
    if (call.over) return undefined;
    call.over = true;
    return line;
  }

  function answer(message: unknown): Answer | Promise<Answer> {
    const {
      jsonrpc,
      id,
      method,
      params = {},
      result,
      error,
    } = isObject(message) ? message : ({} as Record<string, unknown>);
    // Answering a stray response could start an endless exchange.
    if (method === undefined && (result !== undefined || error !== undefined))
      return void methods.desk?.receive({ id, result });
    if (jsonrpc !== "2.0" || typeof method !== "string" || (id !== undefined && !isRequestId(id))) {
      return errorLine(isRequestId(id) ? id : undefined, new ProtocolError(INVALID_REQUEST, "Not a JSON-RPC request."));
    }
    if (id === undefined) {
      if (method === "notifications/cancelled" && isObject(params))
        inFlight.get(params.requestId as RequestId)?.cancel();
      return undefined;
    }
    try {
      if (!isObject(params)) throw new ProtocolError(INVALID_PARAMS, "params must be an object.");
      const call = new Call();
      const handled = methods.handle(method, params, call);
      return handled instanceof Promise ? finish(id, call, handled) : JSON.stringify({ jsonrpc, id, result: handled });
    } catch (thrown) {
      return failureLine(id, thrown);
    }
  }

  async function answerBatch(messages: unknown[]): Promise<Answer> {
    const lines = (await Promise.all(messages.map(answer))).filter(Boolean);
    return lines.length ? `[${lines.join(",")}]` : undefined;
  }

  const sendIfAny = (line: Answer): void => {
    if (line) send(line);
  };

  return {
    inFlight,
    receive(line) {
      let message: unknown;
      try {
        message = JSON.parse(line);
      } catch {
        if (line.trim()) send(errorLine(undefined, new ProtocolError(PARSE_ERROR, "The line is not JSON.")));
        return;
      }
      const isBatch = Array.isArray(message) && message.length > 0 && methods.legacyVersion === BATCH_VERSION;
      const reply = isBatch ? answerBatch(message as unknown[]) : answer(message);
      if (reply instanceof Promise) void reply.then(sendIfAny);
      else sendIfAny(reply);
    },
  };
}
