import type { CheckedResult, HookCodec, HookFacts, JsonObject, Payload, ToolCall } from "@hostpack/core";
import { absolutePaths, decodeEvent, describeCall, mcpCall, requiredText, type ToolCallReader } from "../codec/decode";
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

function denialReason({ deny, ask }: CheckedResult): string | undefined {
  return deny ?? (ask && `${ask} (This needs the user's approval, and Codex cannot ask for it.)`);
}

function toolCallReader(): ToolCallReader | undefined {
  TOOL_CALLS: return toolCall;
}

// 0.177.3 discards a whole answer, a denial included, over one key that it does not expect for that event.
export const codec: HookCodec = {
  host: "codex",
  // After exit 2 it ignores the JSON and shows the model all of stderr, logs included. So only where stdout is at risk.
  denialText: (result, { reachesFiles }) =>
    reachesFiles && denialReason(result) ? [denialReason(result), result.context].join("\n").trim() : undefined,
  // The payload's `cwd` is the call's own folder; the hook starts in the project.
  projectDir: () => process.cwd(),
  dataDir: (environment) => environment.PLUGIN_DATA,

  decode: (facts, payload) => decodeEvent(facts, payload, toolCallReader()),

  encode(event, result, decoded) {
    const { deny, rewrite, replaceOutput, keepGoing } = result;
    TOOL_CALLS: if (event === "PreToolUse") {
      const reason = denialReason(result);
      const specific = {
        // "allow" is accepted only beside an input, and does not skip approval.
        permissionDecision: reason ? "deny" : rewrite && "allow",
        permissionDecisionReason: reason,
        updatedInput: rewrite && { ...(decoded?.tool?.input as JsonObject), ...rewrite },
      };
      return withSpecificOutput(event, result, specific, undefined);
    }
    TOOL_CALLS: if (event === "PermissionRequest") {
      return withSpecificOutput(event, result, { decision: permissionAnswer(result) }, undefined);
    }
    // After a tool, blocking puts the reason in place of the result. An empty reason would fail the hook.
    const replacement = replaceOutput?.trim() === "" ? "(no output)" : replaceOutput;
    return withSpecificOutput(event, result, undefined, block(deny ?? keepGoing ?? replacement));
  },
};
