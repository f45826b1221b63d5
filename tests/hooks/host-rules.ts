import * as z from "zod";
import type { EventName, HostName } from "../../packages/core/src/index";

// What each host accepts from a hook, written from its observed behaviour and apart from the codecs.

const text = z.string().refine((value) => value.trim() !== "" && value.isWellFormed());
const anyText = z.string().refine((value) => value.isWellFormed());
const input = z.record(z.string(), z.unknown());
const permission = z.union([
  z.strictObject({ behavior: z.literal("allow") }),
  z.strictObject({ behavior: z.literal("deny"), message: text }),
]);
const blocking = { decision: z.literal("block"), reason: text };
const context = { additionalContext: anyText.optional() };

function envelope(event: string, specifics: z.ZodRawShape[], mayBlock = false) {
  const inner = specifics.map((shape) => z.strictObject({ hookEventName: z.literal(event), ...shape }));
  const common = {
    systemMessage: anyText.optional(),
    ...(inner.length ? { hookSpecificOutput: z.union(inner).optional() } : {}),
  };
  return z.union([z.strictObject(common), ...(mayBlock ? [z.strictObject({ ...common, ...blocking })] : [])]);
}

function shared(event: EventName) {
  if (event === "PermissionRequest") return envelope(event, [{ decision: permission }]);
  if (event.endsWith("Stop")) return envelope(event, [], true);
  if (event === "SessionEnd" || event.endsWith("Compact")) return z.never();
  return envelope(event, [context], event === "UserPromptSubmit");
}

const decided = (word: string) => ({ ...context, permissionDecision: z.literal(word), permissionDecisionReason: text });

export const ACCEPTED: Record<HostName, (event: EventName) => z.ZodType> = {
  claude(event) {
    if (event === "PostToolUse") return envelope(event, [{ ...context, updatedToolOutput: z.unknown() }, context]);
    if (event !== "PreToolUse") return shared(event);
    return envelope(event, [
      decided("deny"),
      decided("ask"),
      { ...context, permissionDecision: z.literal("allow") },
      { ...context, updatedInput: input.optional() },
    ]);
  },
  codex(event) {
    if (event === "PostToolUse") return envelope(event, [context], true);
    if (event !== "PreToolUse") return shared(event);
    return envelope(event, [
      decided("deny"),
      { ...context, permissionDecision: z.literal("allow"), updatedInput: input },
      context,
    ]);
  },
  copilot(event) {
    if (event === "PermissionRequest") return permission;
    const modifiedResult = z.strictObject({ resultType: z.literal("success"), textResultForLlm: anyText });
    const shapes: Partial<Record<EventName, z.ZodRawShape[]>> = {
      PreToolUse: [
        decided("deny"),
        decided("ask"),
        { permissionDecision: z.literal("allow") },
        { modifiedArgs: z.unknown() },
      ],
      PostToolUse: [{ modifiedResult }],
      UserPromptSubmit: [blocking],
      Stop: [blocking],
      SubagentStop: [blocking],
    };
    return z.union([{}, ...(shapes[event] ?? [])].map((shape) => z.strictObject({ ...context, ...shape })));
  },
};

/** The reason with which the host would stop a PreToolUse call, judging by stdout alone. */
export function denialIn(host: HostName, stdout: string): string | undefined {
  if (!stdout) return undefined;
  const output = ACCEPTED[host]("PreToolUse").parse(JSON.parse(stdout)) as Record<string, Record<string, string>>;
  const fields = (host === "copilot" ? output : output.hookSpecificOutput) as Record<string, string> | undefined;
  return fields?.permissionDecision === "deny" ? fields.permissionDecisionReason : undefined;
}
