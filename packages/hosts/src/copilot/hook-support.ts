import { emulated, NATIVE, nativeBut, unsupported } from "@hostpack/core";
import type { HookSupportTable } from "@hostpack/host-kit";

/** Copilot CLI 1.0.102. */
export const COPILOT_HOOK_SUPPORT: HookSupportTable = [
  { events: ["PostCompact"], support: unsupported("it has no such event") },
  {
    events: ["PermissionRequest"],
    kinds: ["read", "search", "skill", "agent", "other"],
    support: unsupported("it fires no such event for these tools, even when it asks about a path outside the project"),
  },
  {
    events: ["PreToolUse"],
    results: ["allow"],
    kinds: ["edit", "read", "search", "web", "skill", "agent", "mcp", "other"],
    support: emulated("it counts as no opinion except on a command; a PermissionRequest hook can allow"),
  },
  {
    results: ["replaceOutput"],
    kinds: ["skill"],
    support: unsupported("it sends a skill's text apart from the result"),
  },
  {
    events: ["Stop"],
    fields: ["lastMessage"],
    support: emulated("it is read from the end of the session's record, which takes about 0.1 s"),
  },
  {
    events: ["SessionStart"],
    fields: ["source"],
    support: nativeBut('it is never "compact", since no session starts after a compaction'),
  },
  { kinds: ["web"], support: NATIVE, untested: "Copilot CLI has no web tool without an account" },
  { results: ["message"], support: unsupported("a hook has no way to address the user") },
  {
    events: ["PostToolUse"],
    kinds: ["shell"],
    support: nativeBut(
      "it also fires after a failed command, and with an empty command for the later output of one that was still running",
    ),
  },
  {
    events: ["PostToolUseFailure"],
    kinds: ["shell"],
    support: emulated("it counts a failed command as a success, so the exit code is read from the output"),
  },
];
