import { nativeBut, unsupported } from "@hostpack/core";
import type { HookSupportTable } from "@hostpack/host-kit";

/** Claude Code 2.1.358. */
export const CLAUDE_HOOK_SUPPORT: HookSupportTable = [
  {
    results: ["replaceOutput"],
    kinds: ["edit", "skill", "other"],
    support: unsupported("it writes the result text of these tools itself"),
  },
  {
    results: ["replaceOutput"],
    kinds: ["shell"],
    support: nativeBut(
      "no hook can replace the output of a command that fails, and one that runs in the background writes to a file that the model reads",
    ),
  },
  {
    events: ["PermissionRequest", "SubagentStart", "SubagentStop"],
    results: ["message"],
    support: unsupported("it shows no message from this event"),
  },
];
