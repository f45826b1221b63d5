import type { CheckedResult } from "@hostpack/core";

/** One result from those of several hooks, which come in the order in which their changes apply. */
export function combineChanges(results: readonly CheckedResult[]): Pick<CheckedResult, "rewrite" | "replaceOutput"> {
  const rewrites = results.flatMap(({ rewrite }) => rewrite ?? []);
  return {
    rewrite: rewrites.length ? Object.assign({}, ...rewrites) : undefined,
    replaceOutput: results.findLast(({ replaceOutput }) => replaceOutput !== undefined)?.replaceOutput,
  };
}

/** The rest of the result, from results in the order of the hooks' names. A denial leaves no room for a rewrite. */
export function combineAnswers(results: readonly CheckedResult[]): CheckedResult {
  const joined = (key: "deny" | "ask" | "keepGoing" | "context" | "message"): string | undefined =>
    results.flatMap((result) => result[key] || []).join(key === "context" ? "\n\n" : "\n") || undefined;
  const [deny, ask] = [joined("deny"), joined("ask")];
  const allow = results.some((result) => result.allow) || undefined;
  return {
    ...(deny ? { deny, rewrite: undefined } : ask ? { ask } : { allow }),
    keepGoing: joined("keepGoing"),
    context: joined("context"),
    message: joined("message"),
    // The events that take it never have two hooks in one process.
    raw: results[0]?.raw,
  };
}
