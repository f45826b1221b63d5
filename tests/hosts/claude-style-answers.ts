import * as z from "zod";
import type { EventName } from "../../packages/core/src/index";

// What hosts accept from a hook in Claude Code's format, written from their observed behaviour and apart from the codecs.

const text = z.string().refine((value) => value.trim() !== "" && value.isWellFormed());
export const anyText = z.string().refine((value) => value.isWellFormed());
export const input = z.record(z.string(), z.unknown());
export const permission = z.union([
  z.strictObject({ behavior: z.literal("allow") }),
  z.strictObject({ behavior: z.literal("deny"), message: text }),
]);
export const blocking = { decision: z.literal("block"), reason: text };
export const context = { additionalContext: anyText.optional() };

export function envelope(event: string, specifics: z.ZodRawShape[], mayBlock = false) {
  const inner = specifics.map((shape) => z.strictObject({ hookEventName: z.literal(event), ...shape }));
  const common = {
    systemMessage: anyText.optional(),
    ...(inner.length ? { hookSpecificOutput: z.union(inner).optional() } : {}),
  };
  return z.union([z.strictObject(common), ...(mayBlock ? [z.strictObject({ ...common, ...blocking })] : [])]);
}

export function shared(event: EventName) {
  if (event === "PermissionRequest") return envelope(event, [{ decision: permission }]);
  if (event.endsWith("Stop")) return envelope(event, [], true);
  if (event === "SessionEnd" || event.endsWith("Compact")) return z.never();
  return envelope(event, [context], event === "UserPromptSubmit");
}

export const decided = (word: string) => ({
  ...context,
  permissionDecision: z.literal(word),
  permissionDecisionReason: text,
});

export const denialAmong = (fields) =>
  fields?.permissionDecision === "deny" ? fields.permissionDecisionReason : undefined;
