import {
  DECISIONS,
  EVENT_RESULTS,
  error,
  FAILURE_DECISIONS,
  fieldsOf,
  GUARD_EVENTS,
  type Hook,
  type HookField,
  isSharedEvent,
  isToolEvent,
  type ResultKey,
  warning,
} from "@hostpack/core";
import * as z from "zod/mini";
import type { Program } from "../bundle/bundle-programs";
import { authorCode } from "../bundle/line-table";
import { checkedOptions, commonFields, type Loading, originOf } from "../load/loading";
import { aFunction, flag, hostOptions, perHostSet, selectors, text } from "../load/option-schemas";
import { findPrograms } from "./find-programs";
import type { PartLoader, PartSource } from "./part-kind";
import { mainFile } from "./part-kind";

const DEFAULT_TIMEOUT_SECONDS = 30;
export const MAX_TIMEOUT_SECONDS = 86_400;

export const hookOptions = perHostSet((hosts) =>
  z.strictObject({
    ...hostOptions(hosts, "hook"),
    event: z.enum([...Object.keys(EVENT_RESULTS), ...hosts.all.flatMap(({ ownEvents = [] }) => ownEvents)]),
    tools: z.optional(selectors.check(z.minLength(1))),
    timeout: z.optional(
      z.number().check(z.positive(), z.maximum(MAX_TIMEOUT_SECONDS, "it is in seconds, and at most a day")),
    ),
    onError: z.optional(z.enum(["deny", "ignore"])),
    results: z.optional(z.array(z.enum([...DECISIONS, "context", "message"]))),
    resident: flag,
    repeat: flag,
    background: flag,
    run: z.optional(aFunction),
    command: z.optional(text),
    speaks: z.optional(z.enum(hosts.all.filter(({ planScript }) => planScript).map(({ name }) => name))),
  }),
);

/** Whether minified code has `key` as the key of an object, or assigns to it. */
export function usesKey(code: string, key: string): boolean {
  return new RegExp(`[{,]${key}:|\\.${key}=(?!=)`).test(code);
}

/** A guess at the results that the hook may return, from its own code. */
function resultsIn(program: Program | undefined, event: string): ResultKey[] {
  if (!program || !isSharedEvent(event)) return [];
  const code = authorCode(program.code, program.lines);
  return EVENT_RESULTS[event].filter((key) => usesKey(code, key));
}

/** A guess at the fields that the hook reads: as a property, by destructuring, or by a name in quotes. */
function fieldsIn(program: Program | undefined, event: string, seesEdits: boolean): HookField[] {
  const { code = "", lines = [] } = program ?? {};
  // Packages use the other words for things of their own, as `ref.agent` does. A miss of these two would cost their reader.
  const own = authorCode(code, lines);
  const codeFor = (field: string): string => (field === "changes" || field === "transcript" ? code : own);
  const isRead = (field: string): boolean =>
    new RegExp(`\\.${field}\\b|[{,]${field}[:,}=]|["'\`]${field}["'\`]`).test(codeFor(field));
  return fieldsOf(event).filter((field) => isRead(field) && (seesEdits || field !== "changes"));
}

/** Up to an hour, a number of whole minutes such as 1800 was meant as written. */
function looksLikeMilliseconds(seconds: number): boolean {
  return seconds > 3600 || seconds % 500 === 0;
}

function loadHook(loading: Loading, source: PartSource): Hook | undefined {
  const file = source.code as string;
  const origin = originOf(loading, file);
  const options = checkedOptions(loading, file, "hook", hookOptions(loading.hosts));
  if (!options) return undefined;

  const { event, tools, run, command, speaks, background, resident = false, repeat = false } = options;
  const results = background ? [] : options.results;
  const common = commonFields(loading, source, options);
  const onError = options.onError ?? (GUARD_EVENTS.includes(event) && !background ? "deny" : "ignore");
  const blocks = Object.values(common.blocks);
  const taken: readonly ResultKey[] = isSharedEvent(event) ? EVENT_RESULTS[event] : [];
  const misplaced = results?.find((result) => !taken.includes(result));
  const faults: [wrong: unknown, option: string, message: string, fix: string][] = [
    [!run === !command, "run", "A hook takes either run or command.", "Give exactly one of them."],
    [
      command && !options.hosts && !speaks,
      "command",
      "A command hook must name its hosts or its format, because each host sends a different payload.",
      `Add speaks: "${loading.hosts.names[0]}" to run it everywhere, or the hosts that it was written for.`,
    ],
    [speaks && run, "speaks", "Only a command speaks a host's format.", "Remove speaks."],
    [background && command, "background", "A command cannot run in the background.", "Start it from run instead."],
    [
      background && (options.results?.length || repeat || onError === "deny"),
      "background",
      "The host does not wait for a background hook, so it has no result and cannot deny.",
      'Remove background, or else results, repeat and onError: "deny".',
    ],
    [
      background && blocks.some((block) => block.async),
      "background",
      "A host drops an async hook when the session ends, so the background work might not start.",
      "Remove async.",
    ],
    [command && resident, "resident", "A command cannot be resident.", "Remove resident."],
    [
      options.results && (command || !isSharedEvent(event)),
      "results",
      "This hook can answer in its host's own format, so its results cannot be enforced.",
      "Remove results.",
    ],
    [
      misplaced && isSharedEvent(event),
      "results",
      `${event} does not take the result ${misplaced}.`,
      taken.length ? `List only some of: ${taken.join(", ")}.` : "Remove results.",
    ],
    [tools && !isToolEvent(event), "tools", `${event} is not about a tool.`, "Remove tools."],
    [
      repeat && !event.endsWith("Stop"),
      "repeat",
      "Only a hook on Stop or SubagentStop can use repeat.",
      "Remove repeat.",
    ],
    [
      onError === "deny" && !(event in FAILURE_DECISIONS),
      "onError",
      `${event} has nothing to deny.`,
      "Remove onError.",
    ],
    [
      onError === "deny" && blocks.some((block) => block.async),
      "async",
      "A host ignores the decision of an async hook.",
      'Remove async, or say onError: "ignore".',
    ],
    [
      tools && blocks.some((block) => block.matcher),
      "matcher",
      "A hook takes either tools or a host's matcher.",
      "Remove one of them.",
    ],
  ];
  const found = faults.filter(([wrong]) => wrong);
  for (const [, option, message, fix] of found) {
    loading.diagnostics.push(error("option-invalid", message, fix, { file, line: origin.lineOf([option]) }));
  }
  if (found.length) return undefined;
  const timeoutSeconds = options.timeout ?? DEFAULT_TIMEOUT_SECONDS;
  if (looksLikeMilliseconds(timeoutSeconds)) {
    const message = `timeout is in seconds, so a stuck hook would ${background ? "run" : "hold the agent"} for ${Math.round(timeoutSeconds / 60)} minutes.`;
    const fix = `If you meant milliseconds, write timeout: ${timeoutSeconds / 1000}.`;
    loading.diagnostics.push(warning("option-doubtful", message, fix, { file, line: origin.lineOf(["timeout"]) }));
  }
  return {
    kind: "hook",
    ...common,
    event,
    tools,
    timeoutSeconds,
    onError,
    resident,
    repeat,
    background: background || undefined,
    command,
    speaks,
    results: results ? taken.filter((key) => results.includes(key)) : resultsIn(loading.programs.get(file), event),
    declaresResults: results && true,
    fields: fieldsIn(loading.programs.get(file), event, tools?.includes("edit") ?? true),
  };
}

export const hooks: PartLoader<"hook"> = {
  folder: "hooks",
  find: findPrograms,
  hasAsciiName: true,
  programs: (source) => [mainFile(source)],
  load: loadHook,
};
