import type { TextLike } from "../authoring/text";
import type { JsonObject } from "../files";
import type { EventName } from "./events";

export const DECISIONS = ["deny", "ask", "allow", "rewrite", "replaceOutput", "keepGoing"] as const;
export type Decision = (typeof DECISIONS)[number];
/** The decisions that alter what the next hook sees. */
export const CHANGES = ["rewrite", "replaceOutput"] as const;
export type ResultKey = Decision | "context" | "message";

/** The results that each event takes. The types below, the runtime and the support grid all follow this table. */
export const EVENT_RESULTS = {
  SessionStart: ["context", "message"],
  SessionEnd: [],
  UserPromptSubmit: ["deny", "context", "message"],
  PreToolUse: ["deny", "ask", "allow", "rewrite", "context", "message"],
  PermissionRequest: ["deny", "allow", "message"],
  PostToolUse: ["replaceOutput", "context", "message"],
  PostToolUseFailure: ["context", "message"],
  Stop: ["keepGoing", "message"],
  SubagentStart: ["context", "message"],
  SubagentStop: ["keepGoing", "message"],
  PreCompact: [],
  PostCompact: [],
} as const satisfies Record<EventName, readonly ResultKey[]>;

export function isSharedEvent(event: string): event is EventName {
  return Object.hasOwn(EVENT_RESULTS, event);
}

/** What `onError: "deny"` answers with, on the events that allow it. */
export const FAILURE_DECISIONS = {
  UserPromptSubmit: "deny",
  PreToolUse: "deny",
  PermissionRequest: "deny",
  PostToolUse: "replaceOutput",
} as const satisfies Partial<Record<EventName, Decision>>;

/** The events on which `onError` is `"deny"` unless the author says otherwise. */
export const GUARD_EVENTS: readonly string[] = ["PreToolUse", "PermissionRequest"];

interface ResultValues<Text> {
  /** Block the call or the prompt, for this reason. */
  deny: Text;
  /** The user decides. Where the host cannot ask, the call is denied. */
  ask: Text;
  /** Skip the permission prompt. Where the host cannot, this is no opinion. */
  allow: true;
  /** Run the tool with these input fields; the others stay. */
  rewrite: JsonObject;
  /** The model sees this and never the original. */
  replaceOutput: Text;
  /** The agent does another turn, for this reason. */
  keepGoing: Text;
  /** Text for the model. */
  context: Text;
  /** Text for the user. */
  message: Text;
}

type Only<Keys extends ResultKey> = Partial<Pick<ResultValues<TextLike>, Keys>> & {
  [K in Exclude<ResultKey, Keys>]?: never;
};

type OneDecisionAtMost<Keys extends ResultKey> =
  Only<Exclude<Keys, Decision>> | { [D in Keys & Decision]: Only<D | Exclude<Keys, Decision>> }[Keys & Decision];

/**
 * What a hook may answer to an event: one decision at most, with `context` and `message` where the event takes them.
 * @example const refusal: HookResult<"PreToolUse"> = { deny: "Not here.", message: "A command was stopped." };
 */
export type HookResult<Event extends EventName> = OneDecisionAtMost<(typeof EVENT_RESULTS)[Event][number]>;

/** A result after the runtime has checked it. `raw` is an answer in the host's own format, on its own events. */
export type CheckedResult = Partial<ResultValues<string>> & { raw?: string | JsonObject };
