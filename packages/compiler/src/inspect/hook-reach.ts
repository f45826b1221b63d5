import {
  EVENT_RESULTS,
  type EventName,
  isSharedEvent,
  isToolEvent,
  type ResultKey,
  type ToolKind,
} from "@hostpack/core";
import { hookSupport } from "@hostpack/host-kit";
import { asText } from "@hostpack/host-kit/read";
import type { HostSet } from "../hosts";
import type { NamedHook } from "./identity";
import type { RunningCode } from "./model";
import type { View } from "./subject";

/** When each event fires, and what it tells a hook. `%` stands for the tools that the hook watches. */
const EVENTS: Record<EventName, { starts: string; sees: string }> = {
  SessionStart: { starts: "when a session starts", sees: "the session's folder" },
  SessionEnd: { starts: "when a session ends", sees: "the session's folder" },
  UserPromptSubmit: { starts: "at each prompt", sees: "every prompt" },
  PreToolUse: { starts: "before a tool runs", sees: "%" },
  PermissionRequest: { starts: "before a permission prompt", sees: "%" },
  PostToolUse: { starts: "after a tool has run", sees: "% with their results" },
  PostToolUseFailure: { starts: "after a tool has failed", sees: "% with their errors" },
  Stop: { starts: "when the agent stops", sees: "the agent's last reply" },
  SubagentStart: { starts: "when a subagent starts", sees: "the subagent's type" },
  SubagentStop: { starts: "when a subagent stops", sees: "the subagent's last reply" },
  PreCompact: { starts: "before compaction", sees: "the session's folder" },
  PostCompact: { starts: "after compaction", sees: "the session's folder" },
};

const POWERS: Record<ResultKey, string> = {
  deny: "block",
  ask: "ask the user",
  allow: "approve",
  rewrite: "rewrite input",
  replaceOutput: "replace results",
  keepGoing: "keep the agent going",
  context: "add context",
  message: "tell the user",
};

const CALLS: Record<ToolKind, string> = {
  shell: "shell commands",
  edit: "file edits",
  read: "file reads",
  search: "searches",
  web: "web requests",
  skill: "skill calls",
  agent: "subagent launches",
  mcp: "MCP tool calls",
  other: "other tool calls",
};

/** When a hook starts, what it is told, and what its answer can do. */
export function hookReach(hook: NamedHook, view: View): Pick<RunningCode, "starts" | "sees" | "can" | "uses"> {
  const { event, found, source } = hook;
  if (!isSharedEvent(event)) {
    const known = view.host.ownEventSees ?? {};
    const sees = Object.hasOwn(known, event) ? known[event] : undefined;
    return { starts: `at ${event}`, sees: [sees ?? "that event's details"], can: [] };
  }
  const { starts, sees } = EVENTS[event];
  const results: ResultKey[] = EVENT_RESULTS[event].filter(
    (result) =>
      hookSupport(view.host, { event, result }).level !== "unsupported" &&
      // Nobody waits for a background hook's decision.
      (found.value.async !== true || result === "context"),
  );
  const used = (result: ResultKey): boolean =>
    source?.results.includes(result) === true ||
    (source?.onError === "deny" && (result === "deny" || result === "replaceOutput"));
  return {
    starts,
    sees: isToolEvent(event) ? watched(hook, view).map((calls) => sees.replace("%", () => calls)) : [sees],
    can: results.map((result) => POWERS[result]),
    ...(source && source.command === undefined && { uses: results.filter(used).map((result) => POWERS[result]) }),
  };
}

function watched({ found, source }: NamedHook, { host, hosts }: View): string[] {
  if (source?.tools) {
    return source.tools.map((selector) => {
      if (typeof selector === "string") return CALLS[selector];
      return "server" in selector
        ? `calls to ${selector.tool ?? "any tool"} of ${selector.server}`
        : `calls to ${selector.name}`;
    });
  }
  const { matcher = "" } = found;
  const rule = asText(found.value.if);
  if (rule && host.readsHookFilter) return [`calls that match ${rule}`];
  if (/^(?:|\*|\.\*)$/.test(matcher)) return ["all tool calls"];
  const choices = /^\^\((.*)\)\$$/.exec(matcher)?.[1] ?? matcher;
  // The matcher is a stranger's regular expression, so it is compared as text and never run.
  if (/[()[\]]/.test(choices)) return [`calls that match ${matcher}`];
  const kinds = Object.entries(host.toolPatterns) as [ToolKind, readonly string[]][];
  return choices.split(/\s*[|,]\s*/).map((name) => {
    const kind = kinds.find(([, patterns]) => patterns.includes(name))?.[0] ?? sharedKind(hosts, name);
    return kind ? CALLS[kind] : `calls that match ${name}`;
  });
}

/** Hosts answer to one another's names for the common tools. */
function sharedKind({ all }: HostSet, name: string): ToolKind | undefined {
  const kinds = all.flatMap(({ toolPatterns }) => Object.entries(toolPatterns));
  return kinds.find(([, patterns]) => patterns.includes(name))?.[0] as ToolKind | undefined;
}
