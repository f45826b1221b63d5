import { type Environment, FAILURE_DECISIONS, type JsonObject, type Payload, settingVariable } from "@hostpack/core";
import { asObject, asText } from "../../read/values";
import type { Ended, HookReading, Installation, NeutralEvent, ServerEntry, Start } from "./simulator";

/** Fills each `${NAME}` that has a value, and leaves the others as they are. */
export function expand(template: string, values: Environment): string {
  return template.replace(/\$\{([^}]+)\}/g, (all, name: string) => values[name] ?? all);
}

/** A server's command, arguments and own variables, each filled in likewise. */
export function expandEntry({ command, args = [], env = {} }: ServerEntry, values: Environment): Omit<Start, "cwd"> {
  const given = Object.entries(env).map(([name, value]) => [name, expand(value, values)]);
  return {
    command: expand(command, values),
    args: args.map((arg) => expand(arg, values)),
    env: Object.fromEntries(given),
  };
}

export function settingsAsVariables({ plugin, settings }: Installation): Environment {
  return Object.fromEntries(Object.entries(settings).map(([key, value]) => [settingVariable(plugin.name, key), value]));
}

export function testsAs(pattern: string, name: string): boolean {
  try {
    return new RegExp(pattern).test(name);
  } catch {
    return false;
  }
}

/** Plain names are compared exactly, and anything else is an unanchored regular expression. */
export function matchesNameOrPattern(matcher: string, name: string): boolean {
  return /^[\w|]+$/.test(matcher) ? matcher.split("|").includes(name) : testsAs(matcher, name);
}

/** The fields that the hosts spell alike, apart from the tool's. */
export function commonPayload({ event, sessionId, cwd, agent, fields }: NeutralEvent): Payload {
  const { continued, lastMessage, output: _output, ...rest } = fields;
  return {
    session_id: sessionId,
    cwd,
    hook_event_name: event,
    agent_id: agent?.id,
    agent_type: agent?.type,
    stop_hook_active: continued,
    last_assistant_message: lastMessage,
    ...rest,
  };
}

/** What a matcher is tried on where the event is not about a tool. */
export function matcherSubject({ event, agent, fields }: NeutralEvent): string[] | undefined {
  const subject = event.startsWith("Subagent") ? agent?.type : asText(fields.source ?? fields.trigger ?? fields.reason);
  return subject === undefined ? undefined : [subject];
}

export function parseObject(stdout: string): JsonObject | undefined {
  try {
    return asObject(JSON.parse(stdout));
  } catch {
    return undefined;
  }
}

export function endedBadly({ timedOut, exitCode }: Ended): string | undefined {
  return timedOut ? "it outlived its timeout" : exitCode ? `it exited with ${exitCode}` : undefined;
}

/** A failure, with the decision that the host then takes for a handler that says `onFailure: "block"`. */
export function failed(event: string, failure: string, blocks: boolean): HookReading {
  const decision = blocks && (FAILURE_DECISIONS as Record<string, string | undefined>)[event];
  return decision ? { failure, [decision]: failure } : { failure };
}

/** What `decision: "block"` means on the events where the hosts agree. */
export function blocked(event: string, reason: string): HookReading {
  if (event.endsWith("Stop")) return { keepGoing: reason };
  return event === "UserPromptSubmit" || event === "PreToolUse" ? { deny: reason } : {};
}

export function permissionReading(decision: unknown): HookReading {
  const { behavior, message } = asObject(decision) ?? {};
  return behavior === "deny" ? { deny: asText(message) ?? "" } : behavior === "allow" ? { allow: true } : {};
}

export function preToolReading({ permissionDecision, permissionDecisionReason }: JsonObject): HookReading {
  if (permissionDecision === "allow") return { allow: true };
  if (permissionDecision !== "deny" && permissionDecision !== "ask") return {};
  return { [permissionDecision]: asText(permissionDecisionReason) ?? "" };
}

export function jsonLines(records: readonly object[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join("");
}
