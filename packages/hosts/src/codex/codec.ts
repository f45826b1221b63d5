import type { HookCodec, HookFacts, JsonObject, Payload, ToolCall } from "@hostpack/core";
import { absolutePaths, decodeEvent, describeCall, mcpCall, requiredText } from "../codec/decode";
import { block, permissionAnswer, withSpecificOutput } from "../codec/encode";
import { patchPaths } from "../codec/patch";

function toolCall(facts: HookFacts, name: string, input: Payload, cwd: string): ToolCall {
  if (name === "apply_patch") {
    return { kind: "edit", name, input, paths: absolutePaths(cwd, patchPaths(requiredText(input, "command"))) };
  }
  // In 0.177.3 the code-mode models call it `collaborationspawn_agent`.
  const kind = name === "Bash" ? "shell" : name.endsWith("spawn_agent") ? "agent" : undefined;
  return mcpCall(facts, name, input, /^mcp__(.+?)__(.+)/s) ?? describeCall(kind, name, input);
}

// 0.177.3 discards a whole answer, a denial included, over one key that it does not expect for that event.
export const codec: HookCodec = {
  host: "codex",
  // The payload's `cwd` is the call's own folder; the hook starts in the project.
  projectDir: () => process.cwd(),
  dataDir: (environment) => environment.PLUGIN_DATA,

  decode: (facts, payload) => decodeEvent(facts, payload, (...call) => toolCall(facts, ...call)),

  encode(event, result, decoded) {
    const { deny, ask, rewrite, replaceOutput, keepGoing } = result;
    if (event === "PreToolUse") {
      const reason = deny ?? (ask && `${ask} (This needs the user's approval, and Codex cannot ask for it.)`);
      const specific = {
        // "allow" is accepted only beside an input, and does not skip approval.
        permissionDecision: reason ? "deny" : rewrite && "allow",
        permissionDecisionReason: reason,
        updatedInput: rewrite && { ...(decoded?.tool?.input as JsonObject), ...rewrite },
      };
      return withSpecificOutput(event, result, specific, undefined);
    }
    if (event === "PermissionRequest") {
      return withSpecificOutput(event, result, { decision: permissionAnswer(result) }, undefined);
    }
    // After a tool, blocking puts the reason in place of the result. An empty reason would fail the hook.
    const replacement = replaceOutput?.trim() === "" ? "(no output)" : replaceOutput;
    return withSpecificOutput(event, result, undefined, block(deny ?? keepGoing ?? replacement));
  },
};
