import { emulated, nativeBut, unsupported } from "@hostpack/core";
import type { HookSupportTable } from "@hostpack/host-kit";

/** OpenCode 1.19.5 and 2.2.5. Where they differ, a cell has the level of version 1, and its text says how. */
export const OPENCODE_HOOK_SUPPORT: HookSupportTable = [
  {
    results: ["message"],
    support: unsupported("version 2 gives a hook no way to address the user, and version 1 only a passing notice"),
  },
  {
    fields: ["transcript"],
    support: nativeBut("in version 2 a resumed session has nothing from before its last compaction"),
  },
  { events: ["SessionStart"], support: nativeBut("it fires with a session's first prompt") },
  { events: ["SessionEnd"], support: nativeBut("it fires when OpenCode ends or closes the project") },
  {
    events: ["UserPromptSubmit"],
    results: ["deny"],
    support: nativeBut("the user sees a server error, which does not give the reason"),
  },
  {
    events: ["PreToolUse"],
    results: ["ask"],
    support: emulated("version 1 cannot ask, so the call is denied there; version 2 asks"),
  },
  {
    events: ["PermissionRequest"],
    kinds: ["other"],
    support: nativeBut("version 2 does not ask about a script that it runs with `execute`"),
  },
  {
    events: ["PermissionRequest"],
    support: nativeBut(
      "in version 1 the question is already showing, and `opencode run` refuses it before a hook can answer",
    ),
  },
  { events: ["PostToolUse"], kinds: ["shell"], support: nativeBut("it also fires after a failed command") },
  {
    events: ["PostToolUseFailure"],
    kinds: ["shell"],
    support: emulated("it counts a failed command as a success, so the exit code is read from the result"),
  },
  {
    events: ["Stop"],
    results: ["keepGoing"],
    support: nativeBut("in version 1 it starts another turn, which `opencode run` carries out and does not print"),
  },
];
