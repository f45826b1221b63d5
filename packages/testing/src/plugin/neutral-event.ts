import { resolve } from "node:path";
import { type Hook, isToolEvent, type Payload, type ToolKind, type TranscriptEntry } from "@hostpack/core";
import type { Host } from "@hostpack/host-kit";
import type { Installation, NeutralCall, NeutralEvent } from "@hostpack/host-kit/testing";
import { PluginTestError } from "./errors";
import { findPart } from "./parts";
import type { Stage } from "./stage";
import type { SampleCall, SampleEvent } from "./types";

export const TEST_SESSION = "test-session";
const STOPPING = { continued: false, lastMessage: "Done." };
export const DEFAULT_FIELDS: Record<string, Payload> = {
  SessionStart: { source: "startup" },
  SessionEnd: { reason: "other" },
  UserPromptSubmit: { prompt: "Hello." },
  PostToolUse: { output: "" },
  PostToolUseFailure: { error: "It failed." },
  Stop: STOPPING,
  SubagentStop: STOPPING,
  PreCompact: { trigger: "auto" },
  PostCompact: { trigger: "auto" },
};

/** For each kind, the fields of which a call needs one. */
const NEEDED: Record<ToolKind, string[]> = {
  shell: ["command"],
  edit: ["path"],
  read: ["path"],
  search: ["pattern"],
  web: ["url", "query"],
  skill: ["skill"],
  agent: ["agent"],
  mcp: ["tool"],
  other: ["name"],
};

function neutralCall(call: SampleCall, cwd: string, { plugin }: Installation): NeutralCall {
  const needed = NEEDED[call.kind ?? "other"];
  if (!needed) throw new PluginTestError(`"${call.kind}" is not a kind of tool: ${Object.keys(NEEDED).join(", ")}.`);
  if (!needed.some((field) => (call as Payload)[field] !== undefined))
    throw new PluginTestError(`A call of the kind "${call.kind ?? "other"}" needs \`${needed.join("` or `")}\`.`);
  if (call.kind === undefined) return { ...call, kind: "other" };
  if (call.kind === "edit") return { content: "", ...call, path: resolve(cwd, call.path) };
  if (call.kind === "read") return { ...call, path: resolve(cwd, call.path) };
  if (call.kind === "search") return { ...call, path: call.path && resolve(cwd, call.path) };
  if (call.kind === "agent") return { prompt: "Do the task.", ...call };
  if (call.kind !== "mcp") return call;
  const { server = plugin.server.name } = call;
  const isOwn = server === plugin.server.name;
  const tool = isOwn ? findPart("tool", plugin.tools, call.tool).name : String(call.tool);
  return { ...call, server, tool, plugin: isOwn || server in plugin.mcpServers ? plugin.name : undefined };
}

/** The kind of a call, also of one that is given in the host's own words. */
export function kindOf(host: Host, call: NeutralCall): ToolKind {
  if (call.kind !== "other") return call.kind;
  const isNamed = (pattern: string): boolean => new RegExp(`^(?:${pattern})$`).test(call.name);
  return (Object.entries(host.toolPatterns).find(([, patterns]) => patterns.some(isNamed))?.[0] as ToolKind) ?? "other";
}

/** On Stop the agent's last words are the end of the transcript, so a test need give only one of them. */
function conversation(
  event: string,
  given: readonly TranscriptEntry[] | undefined,
  fields: Payload,
): Pick<NeutralEvent, "transcript" | "fields"> {
  const transcript = given ?? [];
  const all = { ...DEFAULT_FIELDS[event], ...fields };
  if (event !== "Stop") return { transcript, fields: all };
  const said = transcript.findLast(({ role }) => role === "assistant")?.text;
  if (given && !("lastMessage" in fields)) all.lastMessage = said;
  const text = String(all.lastMessage ?? "");
  return {
    transcript: all.lastMessage === said ? transcript : [...transcript, { role: "assistant", text }],
    fields: all,
  };
}

/** Fills in what the test left out. */
export function neutralEvent({ event, name }: Hook, sample: SampleEvent, stage: Stage): NeutralEvent {
  const {
    sessionId = TEST_SESSION,
    cwd: folder = ".",
    agent,
    tool,
    transcript = stage.transcript,
    raw: _raw,
    ...fields
  } = sample;
  if (isToolEvent(event) !== (tool !== undefined)) {
    throw new PluginTestError(
      tool
        ? `The hook ${name} is on ${event}, which is not about a tool. Remove \`tool\`.`
        : `The hook ${name} is on ${event}. Give it a call, such as { tool: { kind: "shell", command: "ls" } }.`,
    );
  }
  const cwd = resolve(stage.project, folder);
  const hasAgent = agent !== undefined || event.startsWith("Subagent");
  return {
    event,
    sessionId,
    cwd,
    agent: hasAgent ? { id: "test-agent", type: "default", ...agent } : undefined,
    tool: tool && neutralCall(tool, cwd, stage),
    home: stage.home,
    ...conversation(event, transcript, fields),
  };
}
