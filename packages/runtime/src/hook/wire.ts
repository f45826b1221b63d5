import {
  type CheckedResult,
  type DecodedEvent,
  type HookCodec,
  type HookFacts,
  type HookReply,
  isObject,
} from "@hostpack/core";

/** The event as it is after `changes`. Each call makes a new one, so no hook can alter another's. */
export function readEvent(
  codec: HookCodec,
  facts: HookFacts,
  input: string,
  { rewrite, replaceOutput }: CheckedResult = {},
): DecodedEvent | undefined {
  // Trimming drops a byte-order mark, which some hosts send.
  const payload: unknown = JSON.parse(input.trimStart());
  if (!isObject(payload)) throw new Error("its input is not an object");
  const event = codec.decode(facts, payload);
  if (event && rewrite) {
    const toolInput = { ...event.tool?.input, ...JSON.parse(JSON.stringify(rewrite)) };
    for (const key in rewrite) if (rewrite[key] === undefined) delete toolInput[key];
    return codec.decode(facts, codec.withToolInput?.(payload, toolInput) ?? { ...payload, tool_input: toolInput });
  }
  if (event && replaceOutput !== undefined) event.output = replaceOutput;
  return event;
}

/** The event as the host sent it, if that can be read. */
export function readOriginal(codec: HookCodec, facts: HookFacts, input = ""): DecodedEvent | undefined {
  try {
    return readEvent(codec, facts, input);
  } catch {
    // The hooks have failed over that, and their result says so.
    return undefined;
  }
}

export function writeReply(codec: HookCodec, facts: HookFacts, result: CheckedResult, event?: DecodedEvent): HookReply {
  const output = codec.encode(facts.event, result, event) ?? "";
  // Codex's parser refuses half a surrogate pair, and the decision with it.
  const wellFormed = (_key: string, value: unknown): unknown =>
    typeof value === "string" ? (value as string & { toWellFormed(): string }).toWellFormed() : value;
  const stdout = typeof output === "string" ? output : JSON.stringify(output, wellFormed);
  const denial = facts.event === "PreToolUse" && codec.denialText?.(result, facts, event);
  return { stdout, stderr: denial || "", exitCode: denial ? 2 : 0 };
}
