import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import {
  type Bridge,
  type CheckedResult,
  DECISIONS,
  EVENT_RESULTS,
  type HookContext,
  type HookEvent,
  type Payload,
  type TranscriptEntry,
} from "@hostpack/core";
import { asText } from "@hostpack/host-kit/read";
import {
  commonPayload,
  type Ended,
  jsonLines,
  matcherSubject,
  type NeutralEvent,
  parseObject,
} from "@hostpack/host-kit/testing";
import { matches, namesOf, read, recordOf } from "../dialect";
import { asRewrite, type ClaudeCall, claudeCalls } from "./calls";
import { ruleHolds } from "./rule";
import { runScript, type Stage } from "./script";
import { TRANSCRIPT_EVENTS } from "./transcript-events";

// Runs a script that was written for Claude Code from a hook in another host.

const FIELDS = ["source", "reason", "prompt", "error", "trigger", "continued", "lastMessage"];

async function conversation(event: HookEvent, context: HookContext): Promise<TranscriptEntry[]> {
  if (!TRANSCRIPT_EVENTS.includes(event.event)) return [];
  const entries = await context.transcript().catch((thrown: unknown): TranscriptEntry[] => {
    context.log("The script's transcript is incomplete:", thrown);
    return [];
  });
  // A host may write its record only after the hook has run.
  const last = "lastMessage" in event && event.lastMessage;
  return last && entries.at(-1)?.text !== last ? [...entries, { role: "assistant", text: last }] : entries;
}

/** What the script's answer means, in hostpack's results. Throws when Claude Code would count it as a failure. */
function resultOf(event: string, ended: Ended, { options }: Stage["job"]): CheckedResult {
  // Claude Code would wake the model later. Here the host waits, and the model gets the text at once.
  if (options.asyncRewake) {
    const text =
      ended.exitCode === 2 &&
      [options.rewakeMessage, ended.stderr.trim() || ended.stdout.trim()].filter(Boolean).join("\n");
    return text ? { [event.endsWith("Stop") ? "keepGoing" : "context"]: text } : {};
  }
  const { failure, ...result } = read(event, ended, {});
  if (failure && !DECISIONS.some((key) => result[key] !== undefined))
    throw new Error(`its script failed: ${failure}. ${ended.stderr.trim().slice(-1000)}`.trim());
  const reply = parseObject(ended.stdout);
  if (reply?.continue === false) {
    const reason = asText(reply.stopReason) ?? "";
    return event === "UserPromptSubmit" ? { deny: reason } : { message: reason || undefined };
  }
  // A reason that is only for the user would be lost in a host that shows no message.
  const deny = result.deny === "" ? (result.message ?? "") : result.deny;
  return { ...result, deny, keepGoing: result.keepGoing ?? result.context };
}

/** One result from those for each file, with only what the event takes and its strongest decision. */
function combined(event: HookEvent["event"], results: readonly CheckedResult[]): CheckedResult {
  const entries = EVENT_RESULTS[event].flatMap((key): [string, unknown][] => {
    const values = [...new Set(results.map((result) => result[key]).filter((value) => value !== undefined))];
    // A patch is allowed only when each of its files is.
    if (!values.length || (key === "allow" && !results.every(({ allow }) => allow))) return [];
    return [[key, typeof values[0] === "string" ? values.join("\n") : values[0]]];
  });
  const decision = ["deny", "ask", "rewrite", ...DECISIONS].find((key) => entries.some(([each]) => each === key));
  return Object.fromEntries(entries.filter(([key]) => key === decision || key === "context" || key === "message"));
}

export const bridge: Bridge = async (event, context, job) => {
  const { matcher, if: rule } = job.options as { matcher?: string; if?: string };
  const isMatched = (names: string[] | undefined): boolean =>
    !matcher || matcher === "*" || !names || names.some((name) => matches(matcher, name));
  const fields = Object.fromEntries(FIELDS.map((field) => [field, Object(event)[field]]));
  const { sessionId, cwd, agent } = event;
  const neutral: NeutralEvent = { event: event.event, sessionId, cwd, agent, fields, transcript: [], home: "" };
  const tool = "tool" in event ? event.tool : undefined;
  const calls: (ClaudeCall | undefined)[] = tool
    ? claudeCalls(tool, "output" in event ? event.output : "", job).filter(
        (call) => isMatched(namesOf(call.name)) && (!rule || ruleHolds(rule, call, context.projectDir)),
      )
    : [undefined].filter(() => !rule && isMatched(matcherSubject(neutral)));
  if (!calls.length) return undefined;

  const stage: Stage = { job, context, folder: fs.mkdtempSync(path.join(os.tmpdir(), "hostpack-")) };
  try {
    const transcript = path.join(stage.folder, "transcript.jsonl");
    fs.writeFileSync(transcript, jsonLines((await conversation(event, context)).map(recordOf)));
    const results: CheckedResult[] = [];
    const failures: unknown[] = [];
    for (const call of calls) {
      const payload: Payload = {
        ...commonPayload(neutral),
        transcript_path: transcript,
        permission_mode: "default",
        tool_name: call?.name,
        tool_input: call?.input,
        tool_use_id: call && String(event.raw.tool_use_id ?? path.basename(stage.folder)),
        tool_response: event.event === "PostToolUse" ? call?.response : undefined,
      };
      try {
        const { rewrite, ...result } = resultOf(event.event, await runScript(stage, payload), job);
        results.push({ ...result, rewrite: tool && call && rewrite && asRewrite(tool, call, rewrite) });
      } catch (thrown) {
        failures.push(thrown);
      }
    }
    const result = combined(event.event, results);
    // A failure on one file must not undo the denial of another.
    if (failures.length && result.deny === undefined) throw failures[0];
    return result;
  } finally {
    fs.rmSync(stage.folder, { recursive: true, force: true });
  }
};
