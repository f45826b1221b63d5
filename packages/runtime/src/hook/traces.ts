import { CHANGES, type CheckedResult, type DecodedEvent, type HookFacts, type HookReply } from "@hostpack/core";
import { record } from "../process/log";

// What the log says about an answer, besides failures.

/** Each result that will not do what its author meant. */
export function traceResult(
  facts: HookFacts,
  result: CheckedResult,
  { tool }: DecodedEvent,
  isUnforeseen: boolean,
): void {
  const warn = (text: string): void => record("warning", `hook ${facts.hook}`, text);
  for (const { result: key, kinds, detail } of facts.gaps ?? []) {
    if (result[key] !== undefined && (!kinds || (tool && kinds.includes(tool.kind))))
      warn(`The host does not honour ${key} here: ${detail}.`);
  }
  COORDINATION: if (isUnforeseen) {
    const change = CHANGES.find((key) => result[key] !== undefined);
    if (change) warn(`The other hooks did not see its ${change}, which the build did not foresee. List it in results.`);
  }
}

export function traceContext({ event, maxContextLength: cap }: HookFacts, context: string): void {
  record("warning", event, `The context has ${context.length} characters, and the host cuts it at ${cap}.`);
}

export function traceExchange(event: string, input: string | undefined, { stdout, exitCode }: HookReply): void {
  record("debug", event, `Event: ${input?.trim() ?? "unreadable"}`);
  record("debug", event, `Answer, with exit code ${exitCode}: ${stdout || "none"}`);
}
