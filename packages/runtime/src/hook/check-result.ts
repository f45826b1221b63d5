import { type CheckedResult, DECISIONS, type HookFacts, isObject } from "@hostpack/core";

function checkValue(key: string, value: unknown, facts: HookFacts): unknown {
  if (key === "allow" && value === true) return value;
  // It throws on a cycle or a BigInt, which would otherwise fail the answer of every hook.
  if ((key === "rewrite" || key === "raw") && isObject(value) && JSON.stringify(value)) return value;
  if (key !== "allow" && key !== "rewrite" && (typeof value === "string" || Object(value).kind === "text")) {
    const text = String(value);
    // Codex discards a decision that has no reason.
    const needsReason = key === "deny" || key === "ask" || key === "keepGoing";
    return needsReason && !text.trim() ? `The hook ${facts.hook} of ${facts.plugin} gave no reason.` : text;
  }
  throw new Error(`it returned a wrong value for "${key}"`);
}

/** Throws on anything that the types forbid, so that a slip such as `{ denied: "..." }` cannot pass for no opinion. */
export function checkResult(returned: unknown, facts: HookFacts): CheckedResult {
  if (returned === undefined || returned === null) return {};
  if (!isObject(returned) || returned instanceof Error) throw new Error("it returned something that is not a result");
  const result: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(returned)) {
    if (value === undefined) continue;
    if (!facts.results.includes(key)) throw new Error(`it returned "${key}", which ${facts.event} does not take`);
    if (facts.declared?.includes(key) === false) throw new Error(`it returned "${key}", which is not in its results`);
    result[key] = checkValue(key, value, facts);
  }
  if (DECISIONS.filter((key) => key in result).length > 1) throw new Error("it returned two decisions");
  return result;
}
