import type {
  CheckedResult,
  EditEvent,
  FileChange,
  HookCodec,
  HookFacts,
  JsonObject,
  Payload,
  ServerHost,
  ToolCall,
} from "@hostpack/core";
import {
  absolutePaths,
  blockDecision,
  decodeEvent,
  describeCall,
  mcpCall,
  optionalText,
  patchChanges,
  patchPaths,
  permissionAnswer,
  requiredText,
  withSpecificOutput,
} from "@hostpack/host-kit/runtime";

export { transcript } from "./transcript";

/** 0.177.3 drops a tab or a CR from a path, and takes `~` for a folder's name. */
function asCodexReads(path: string): string {
  return path.replaceAll("\t", "").replaceAll("\r", "");
}

function toolCall(facts: HookFacts, name: string, input: Payload, cwd: string): ToolCall {
  if (name === "apply_patch") {
    return {
      kind: "edit",
      name,
      input,
      paths: absolutePaths(cwd, patchPaths(requiredText(input, "command")), asCodexReads),
    };
  }
  // In 0.177.3 the code-mode models call it `collaborationspawn_agent`.
  const kind = name === "Bash" ? "shell" : name.endsWith("spawn_agent") ? "agent" : undefined;
  return mcpCall(facts, name, input, /^mcp__(.+?)__(.+)/s) ?? describeCall(kind, name, input);
}

export function changes(event: EditEvent): FileChange[] {
  return patchChanges(event, requiredText(event.tool.input, "command"), asCodexReads);
}

function denialReason({ deny, ask }: CheckedResult): string | undefined {
  return deny ?? (ask && `${ask} (This needs the user's approval, and Codex cannot ask for it.)`);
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

  decode: (facts, payload) => decodeEvent(facts, payload, toolCall),

  encode(event, result, decoded) {
    const { deny, rewrite, replaceOutput, keepGoing } = result;
    if (event === "PreToolUse") {
      const reason = denialReason(result);
      const specific = {
        // "allow" is accepted only beside an input, and does not skip approval.
        permissionDecision: reason ? "deny" : rewrite && "allow",
        permissionDecisionReason: reason,
        updatedInput: reason ? undefined : rewrite && { ...(decoded?.tool?.input as JsonObject), ...rewrite },
      };
      return withSpecificOutput(event, result, specific, undefined);
    }
    if (event === "PermissionRequest") {
      return withSpecificOutput(event, result, { decision: permissionAnswer(result) }, undefined);
    }
    // After a tool, blocking puts the reason in place of the result. An empty reason would fail the hook.
    const replacement = replaceOutput?.trim() === "" ? "(no output)" : replaceOutput;
    return withSpecificOutput(event, result, undefined, blockDecision(deny ?? keepGoing ?? replacement));
  },
};

const SANDBOX_STATE = "codex/sandbox-state-meta";
const CACHED_ROOT = /^(.*[\\/]plugins)([\\/])cache[\\/]([^\\/]+)[\\/]([^\\/]+)[\\/][^\\/]+$/;

export const server: ServerHost = {
  host: "codex",
  client: "codex-mcp-client",
  caller: (_environment, meta) => ({ sessionId: optionalText(meta.sessionId) }),
  // 0.177.3 names the project only to a server that declares this.
  capabilities: { experimental: { [SANDBOX_STATE]: {} } },

  projectDir(_environment, meta) {
    const folder: unknown = Object(meta[SANDBOX_STATE]).sandboxCwd;
    if (typeof folder !== "string" || !folder.startsWith("file:")) return undefined;
    return (require("node:url") as typeof import("node:url")).fileURLToPath(folder);
  },

  // From its own box, 0.177.3 tells a server of no data folder. The hooks' is found from where the plugin is cached.
  dataDir: (environment, root) =>
    environment.PLUGIN_DATA ?? (CACHED_ROOT.test(root) ? root.replace(CACHED_ROOT, "$1$2data$2$4-$3") : undefined),

  // PLUGIN_DATA is set only in the Agent Plugins layout, which has no way to ask for the user's variables.
  withholdsEnvironment: (environment) => environment.PLUGIN_DATA !== undefined,
};
