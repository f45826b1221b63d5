import { emulated, nativeBut, unsupported } from "@hostpack/core";
import type { HookSupportTable } from "@hostpack/host-kit";

const OWN_TOOLS = ["shell", "edit", "read", "search", "agent", "other"] as const;

/** Cursor's SDK 1.5.3. What concerns subagents and compaction is from its docs. */
export const CURSOR_HOOK_SUPPORT: HookSupportTable = [
  { events: ["PermissionRequest", "PostCompact"], support: unsupported("it has no such event") },
  { kinds: ["skill"], support: unsupported("it has no tool that loads a skill") },
  { kinds: ["web"], support: unsupported("nothing shows that it fires a hook for its web tools") },
  {
    kinds: ["mcp"],
    support: nativeBut("it does not say whose tool it is, so tool.server is a guess from the tool's name, or empty"),
  },
  { results: ["message"], support: unsupported("a hook has no way to address the user") },
  {
    events: ["UserPromptSubmit", "PostToolUseFailure", "SubagentStart"],
    results: ["context"],
    support: unsupported("it takes no text for the model there"),
  },
  { results: ["ask"], support: emulated("the call is denied, since it would run without a question") },
  { results: ["allow"], support: emulated("it counts as no opinion") },
  { results: ["replaceOutput"], kinds: OWN_TOOLS, support: unsupported("it replaces only an MCP tool's output") },
  {
    events: ["PostToolUse"],
    kinds: ["read", "search"],
    support: nativeBut("output holds neither the file's text nor the matches"),
  },

  {
    fields: ["changes"],
    support: nativeBut("an edit arrives as a write of the whole file, so added holds all its text"),
  },
  { fields: ["source"], support: unsupported('it does not say, so source is always "startup"') },
  { events: ["Stop"], fields: ["lastMessage"], support: unsupported("it does not pass the agent's last words") },
  {
    events: ["PreToolUse", "PostToolUse", "PostToolUseFailure", "PreCompact"],
    fields: ["agent"],
    support: unsupported("it does not say that a subagent is at work"),
  },
  {
    events: ["PreToolUse", "PostToolUse", "PostToolUseFailure", "PreCompact"],
    fields: ["sessionId"],
    support: nativeBut("inside a subagent it may be the subagent's own"),
  },
];
