import type { FoundHook, FoundJson } from "@hostpack/host-kit/read";
import { asObject, child, dropIf, findHooks } from "@hostpack/host-kit/read";

/** The events that Codex 0.177.3 fires. */
export const CODEX_HOOK_EVENTS: readonly string[] = [
  "SessionStart",
  "UserPromptSubmit",
  "PreToolUse",
  "PermissionRequest",
  "PostToolUse",
  "Stop",
  "SubagentStart",
  "SubagentStop",
  "PreCompact",
  "PostCompact",
  "SessionEnd",
  "Interrupt",
  "PreModelRequest",
  "PostModelRequest",
];

/** One bad handler or one extra key makes Codex 0.177.3 drop the whole file, and the install still succeeds. */
export function readCodexHooks(source: FoundJson): FoundHook[] {
  const wrapped = child(source, "hooks");
  const hooks = findHooks(wrapped ?? source);
  const whole = wrapped ? fileFault(source, hooks) : 'its event stands outside the "hooks" object';
  return hooks.map((hook) => dropIf(hook, whole ?? hookFault(hook)));
}

function fileFault(source: FoundJson, hooks: readonly FoundHook[]): string | undefined {
  const extra = Object.keys(asObject(source.value) ?? {}).find((key) => key !== "hooks" && key !== "description");
  if (extra !== undefined) return `its file has the top-level key "${extra}"`;
  for (const { type, value, command } of hooks.filter(({ event }) => CODEX_HOOK_EVENTS.includes(event))) {
    const { timeout = 0 } = value;
    if (!["command", "mcp_tool", "prompt", "agent"].includes(type)) return `its file has a hook of type "${type}"`;
    if (type === "command" && command === undefined) return 'its file has a hook with no "command"';
    if (timeout !== null && (!Number.isInteger(timeout) || Number(timeout) < 0)) {
      return 'its file has a "timeout" that is not a whole number';
    }
  }
  return undefined;
}

function hookFault({ event, type, matcher, value }: FoundHook): string | undefined {
  if (!CODEX_HOOK_EVENTS.includes(event)) return `it has no ${event} event`;
  if (type === "prompt" || type === "agent") return `it runs no hook of type "${type}"`;
  if (/\(\?<?[=!]/.test(matcher ?? "")) return "its matcher uses look-around";
  if (event === "PreModelRequest" && value.onFailure === "block")
    return 'PreModelRequest takes no "onFailure": "block"';
  return undefined;
}
