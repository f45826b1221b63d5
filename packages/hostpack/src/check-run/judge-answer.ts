import { type Launched, reportIdleExit, reportLongContext } from "@hostpack/compiler/check";
import { EVENT_RESULTS, isObject, isSharedEvent, type ResultKey } from "@hostpack/core";
import { hookSupport } from "@hostpack/host-kit";
import type { Report } from "@hostpack/host-kit/read";
import { type Ended, type HookReading, parseObject } from "@hostpack/host-kit/testing";
import { gist, looksLikeCrash, reportMissingImport } from "./crash";
import type { TrialHome } from "./trial-home";

/** One call of a hook. */
export interface Answer {
  /** In hostpack's words. */
  event: string;
  ended: Ended;
  /** What the host makes of it, or would make of another. */
  read(ended: Ended): HookReading;
}

/** What an answer is meant to do, in whichever host's words, and the readings that do it. */
const INTENTS: { what: string; shows(key: string, value: unknown): boolean; met: ResultKey[] }[] = [
  {
    what: "decision",
    shows: (key, value) =>
      (/decision|permission|behavior|action|result|status/i.test(key) &&
        /^(?:den(?:y|ied)|block(?:ed)?|ask|reject)$/i.test(String(value))) ||
      (/^(?:block(?:ed)?|deny)$/.test(key) && value === true) ||
      (/^(?:allow(?:ed)?|approved?|ok)$/.test(key) && value === false),
    met: ["deny", "ask", "keepGoing", "replaceOutput"],
  },
  {
    what: "approval",
    shows: (key, value) => /decision|permission|behavior/i.test(key) && /^(?:allow|approve)$/.test(String(value)),
    met: ["allow", "rewrite"],
  },
  { what: "context", shows: (key, value) => /^(?:additional_?)?context$/i.test(key) && !!value, met: ["context"] },
  { what: "new input", shows: (key) => /^(?:updated|modified)_?(?:input|args)$/i.test(key), met: ["rewrite", "deny"] },
  {
    what: "message",
    shows: (key, value) => key === "message" && !!value,
    met: ["message", "context", "deny", "ask", "keepGoing"],
  },
];

function entriesWithin(value: unknown, depth = 3): [string, unknown][] {
  if (!isObject(value) || depth === 0) return [];
  // What is inside a new input or output is the tool's business.
  const inner = ([key, member]: [string, unknown]): [string, unknown][] =>
    /^(?:updated|modified)/.test(key) ? [] : entriesWithin(member, depth - 1);
  return Object.entries(value).flatMap((entry) => [entry, ...inner(entry)]);
}

const reasonOf = (reading: HookReading): string | undefined => reading.deny ?? reading.keepGoing;
const stops = (reading: HookReading): boolean => reasonOf(reading) !== undefined;
/** A host may let a hook stop a compaction, for which a reading has no word. */
const mayBlockUnseen = (event: string): boolean => event === "PreCompact";
const hasEffect = (reading: HookReading): boolean => Object.values(reading).some((value) => value !== undefined);

function judgeExit({ host }: TrialHome, launched: Launched, { event, ended, read }: Answer, report: Report): void {
  const { subject, place } = launched;
  const { exitCode, stderr, stdout } = ended;
  const reading = read(ended);
  if (reportMissingImport(launched, stderr, report)) return;
  const isCrash = exitCode > 125 || looksLikeCrash(stderr);
  // What an exit code does on a host's own events is not known.
  if (!isCrash && (!isSharedEvent(event) || mayBlockUnseen(event))) return;
  const withReason = read({ ...ended, exitCode: 2, stdout: "", stderr: "A reason." });
  if (reasonOf(reading) === "" && reasonOf(withReason) && stdout.trim() && !parseObject(stdout)) {
    const message = `${subject} blocks with its reason on stdout, where ${host.title} does not read it.`;
    return void report.warning("hook-output-ignored", message, "Write the reason to stderr.", place);
  }
  // An answer that the host takes, whatever the exit code.
  if (!isCrash && hasEffect(reading) && (!reading.failure || stops(reading))) return;
  if (!isCrash && exitCode === 2) {
    const remedy = stops(withReason)
      ? "Write the reason to stderr."
      : "Answer with exit code 0 and JSON, or use an event that can block.";
    const message = `${subject} exits 2, which blocks nothing in ${host.title}${reading.failure ? `: ${reading.failure}` : " on this event"}.`;
    report.warning("hook-exit-ignored", message, remedy, place);
  } else if (!isCrash && stops(withReason)) {
    const higherBlocks = stops(read({ ...ended, exitCode: 3, stdout: "", stderr: "A reason." }));
    reportIdleExit(host, launched, exitCode, report, higherBlocks ? "a higher code" : undefined);
  } else {
    const said = gist(stderr || stdout);
    const outcome = stops(reading) ? `${host.title} then blocks.` : `${host.title} goes on without its answer.`;
    const message = `${subject} failed on a sample event, with exit code ${exitCode}${said ? `: ${said}` : ""}. ${outcome}`;
    // As `test && act` ends when there is nothing to do.
    const isIdle = exitCode === 1 && !said && !stops(reading);
    report[isIdle ? "note" : "warning"](
      "hook-failed",
      message,
      "Mend the cause. It has to work in any project, on a new machine.",
      place,
    );
  }
}

function judgeOutput({ host }: TrialHome, launched: Launched, { event, ended, read }: Answer, report: Report): void {
  const { subject, place, line, scripts } = launched;
  const stdout = ended.stdout.trim();
  const reading = read(ended);
  const ignored = (what: string, fix: string, severity: "warning" | "note" = "warning"): void =>
    report[severity]("hook-output-ignored", `${subject} ${what}.`, fix, place);
  const reshape = `Give the answer the shape that ${host.title} documents for this event.`;
  if (reading.context) reportLongContext(host, launched, reading.context.length, report);
  if (reading.failure) return void ignored(`gives an answer that ${host.title} rejects: ${reading.failure}`, reshape);

  const whole = parseObject(stdout);
  const amid = whole ? undefined : parseObject(/^\{.*\}\s*$/ms.exec(stdout.slice(0, 100_000))?.[0] ?? "");
  const astray = stdout ? undefined : parseObject(ended.stderr);
  const entries = entriesWithin(whole ?? amid ?? astray);
  const possible: readonly string[] = EVENT_RESULTS[event as keyof typeof EVENT_RESULTS];
  // Hosts read some answers on an event and then do nothing with them.
  const isMet = (result: ResultKey): boolean =>
    reading[result] !== undefined &&
    (event.endsWith("Stop") || (possible.length > 0 && hookSupport(host, { event, result }).level !== "unsupported"));
  // Elsewhere an approval only says that the hook has no objection.
  const canApprove = possible.includes("allow") && hookSupport(host, { event, result: "allow" }).detail === undefined;
  const lost = INTENTS.find(
    ({ what, shows, met }) =>
      entries.some(([key, value]) => shows(key, value)) &&
      !met.some(isMet) &&
      (what !== "approval" || canApprove) &&
      !(what === "decision" && mayBlockUnseen(event)) &&
      // Logs have such a key too.
      !(what === "message" && astray) &&
      // After a call, a host may pass a refusal on as context.
      !(what === "decision" && event.startsWith("Post") && reading.context),
  );
  if (astray && lost) {
    ignored(`prints its JSON on stderr, so ${host.title} ignores its ${lost.what}`, "Print it on stdout.");
  } else if (amid && lost) {
    ignored(`prints other text beside its JSON, so ${host.title} ignores its ${lost.what}`, "Send logs to stderr.");
  } else if (lost) {
    const keys = Object.keys(whole ?? {}).join(", ");
    ignored(`answers with ${keys}, in a shape from which ${host.title} takes no ${lost.what}`, reshape);
  } else if (
    stdout &&
    !whole &&
    !hasEffect(reading) &&
    /^(?:SessionStart|UserPromptSubmit|P\w+ToolUse\w*|SubagentStart|Stop)$/.test(event)
  ) {
    // What the author wrote out was meant to be read. The rest may be some program's chatter.
    const opening = stdout.slice(0, 12);
    const isMeant =
      event !== "Stop" &&
      (!event.includes("Tool") || [line, ...scripts.map(({ text }) => text)].some((text) => text.includes(opening)));
    const fix = "For the model to read it, give it as context in a JSON answer. Send logs to stderr.";
    ignored(
      `prints plain text, which ${host.title} does not show the model on this event`,
      fix,
      isMeant ? "warning" : "note",
    );
  }
}

export function judgeAnswer(home: TrialHome, launched: Launched, answer: Answer, report: Report): void {
  if (answer.ended.exitCode !== 0) judgeExit(home, launched, answer, report);
  else if (isSharedEvent(answer.event)) judgeOutput(home, launched, answer, report);
}
