import { nativeBut, unsupported } from "@hostpack/core";
import type { HookSupportTable } from "@hostpack/host-kit";

/** Pi 1.10.0. */
export const PI_HOOK_SUPPORT: HookSupportTable = [
  { events: ["SubagentStart", "SubagentStop"], support: unsupported("it has no subagents") },
  { kinds: ["agent"], support: unsupported("it has no subagents") },
  { events: ["PermissionRequest"], support: unsupported("it never asks for permission") },
  { kinds: ["web"], support: unsupported("it has no web tool") },
  { kinds: ["skill"], support: unsupported("it has no skill tool, and the model reads a skill as a file") },
  {
    results: ["replaceOutput"],
    kinds: ["shell"],
    support: nativeBut("the output of a command that fails goes to PostToolUseFailure, which cannot replace it"),
  },
  { results: ["ask"], support: nativeBut("without a terminal the call is denied") },
  { results: ["allow"], support: nativeBut("it asks about no call, so this changes nothing") },
];
