import { emulated, unsupported } from "@hostpack/core";
import type { HookSupportTable } from "../hook-support";

/** Copilot CLI 1.0.102. */
export const COPILOT_HOOK_SUPPORT: HookSupportTable = [
  { events: ["PostCompact"], support: unsupported("it has no such event") },
  { results: ["message"], support: unsupported("a hook has no way to address the user") },
  {
    events: ["PostToolUseFailure"],
    kinds: ["shell"],
    support: emulated("it counts a failed command as a success, so the exit code is read from the output"),
  },
];
