import { type EventName, emulated, nativeBut, unsupported } from "@hostpack/core";
import type { HookSupportTable } from "@hostpack/host-kit";

/** The event of Gemini CLI 0.72.0 on which each hook runs. Where several share one, the first is what that event means. */
export const GEMINI_EVENTS: Partial<Record<EventName, string>> = {
  SessionStart: "SessionStart",
  SessionEnd: "SessionEnd",
  UserPromptSubmit: "BeforeAgent",
  PreToolUse: "BeforeTool",
  PostToolUse: "AfterTool",
  PostToolUseFailure: "AfterTool",
  Stop: "AfterAgent",
  SubagentStart: "BeforeTool",
  SubagentStop: "BeforeTool",
  PreCompact: "PreCompress",
};

export const GEMINI_HOOK_SUPPORT: HookSupportTable = [
  { events: ["PermissionRequest"], support: unsupported("a hook cannot answer its permission prompts") },
  { events: ["PostCompact"], support: unsupported("it has no such event") },
  {
    events: ["PreCompact"],
    support: nativeBut("it runs only for /compress, since the event for automatic compaction fires on every request"),
  },
  {
    results: ["ask"],
    support: emulated("a hook's question would hang a run without a terminal, so the call is denied with the reason"),
  },
  { events: ["PreToolUse"], results: ["allow"], support: emulated("it counts as no opinion") },
  { events: ["PreToolUse"], results: ["context"], support: unsupported("it drops the text") },
  {
    results: ["replaceOutput"],
    support: emulated("the hook blocks the result, and the model gets the new text as the call's error"),
  },
  { events: ["PostToolUse"], kinds: ["shell"], support: nativeBut("it also fires after a failed command") },
  {
    events: ["PostToolUseFailure"],
    support: emulated("it has one event after every call, so the failure is read from the result"),
  },
  {
    events: ["PostToolUseFailure"],
    kinds: ["skill"],
    support: unsupported("it refuses an unknown skill before any hook runs"),
  },
  {
    events: ["SubagentStart"],
    support: emulated("it runs before the call that starts a subagent, and context is added to the task"),
  },
  {
    events: ["SubagentStop"],
    support: emulated("it runs before the call with which a subagent finishes"),
  },
  {
    events: ["PreToolUse", "PostToolUse", "PostToolUseFailure"],
    fields: ["agent"],
    support: unsupported("it does not say that a call is a subagent's"),
  },
  {
    events: ["SubagentStart", "SubagentStop"],
    fields: ["agent"],
    support: emulated("its id is its type, and at its stop both are empty if subagents of several types run at once"),
  },
  {
    events: ["SessionStart", "UserPromptSubmit", "PostToolUse"],
    results: ["context"],
    support: nativeBut("the model gets < and > as &lt; and &gt;"),
  },
  { fields: ["source"], support: nativeBut("it fires no such event after a compaction") },
  { events: ["Stop"], fields: ["lastMessage"], support: nativeBut("it holds all that the agent said in this turn") },
];
