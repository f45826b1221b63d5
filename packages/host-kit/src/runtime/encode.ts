import type { CheckedResult, JsonObject } from "@hostpack/core";

/** Nothing at all when no field has a value, since some hosts refuse an empty object. */
export function unlessEmpty(fields: JsonObject): JsonObject | undefined {
  return Object.values(fields).some((value) => value !== undefined) ? fields : undefined;
}

export function blockDecision(reason: string | undefined): JsonObject | undefined {
  return reason === undefined ? undefined : { decision: "block", reason };
}

export function permissionAnswer({ deny, allow }: CheckedResult): JsonObject | undefined {
  return deny === undefined ? allow && { behavior: "allow" } : { behavior: "deny", message: deny };
}

/** The envelope that Claude Code defined and Codex took over. */
export function withSpecificOutput(
  event: string,
  { context, message }: CheckedResult,
  specific: JsonObject | undefined,
  topLevel: JsonObject | undefined,
): JsonObject | undefined {
  const fields = unlessEmpty({ ...specific, additionalContext: context || undefined });
  const hookSpecificOutput = fields && { hookEventName: event, ...fields };
  return unlessEmpty({ ...topLevel, systemMessage: message || undefined, hookSpecificOutput });
}
