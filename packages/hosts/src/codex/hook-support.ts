import { emulated, NATIVE, nativeBut, unsupported } from "@hostpack/core";
import type { HookSupportTable } from "@hostpack/host-kit";

/** Codex 0.177.3. */
export const CODEX_HOOK_SUPPORT: HookSupportTable = [
  {
    events: ["PostToolUseFailure"],
    support: unsupported("it fires nothing after a failed patch or MCP call, and PostToolUse after a failed command"),
  },
  {
    kinds: ["read", "search", "skill"],
    support: unsupported("it reads files, searches and loads skills through the shell"),
  },
  { events: ["PermissionRequest"], kinds: ["agent", "other"], support: unsupported("it never asks about such a tool") },
  { kinds: ["web"], support: unsupported("its web search runs at the provider, where no hook fires") },
  {
    results: ["replaceOutput"],
    kinds: ["shell"],
    support: nativeBut("no hook sees what a command has printed while it is still running"),
  },
  {
    events: ["PostToolUse"],
    kinds: ["shell"],
    support: nativeBut("it also fires after a failed command, and gives no exit code"),
  },
  { results: ["ask"], support: emulated("a hook cannot ask there, so the call is denied with the reason") },
  {
    events: ["PreToolUse"],
    results: ["allow"],
    support: emulated("it counts as no opinion; a PermissionRequest hook can allow"),
  },
  { results: ["message"], support: NATIVE, untested: "Codex shows it only in its terminal interface" },
];
