import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { CHANGES, DECISIONS, type Hook, isScopedTo, type Payload, type ResultKey } from "@hostpack/core";
import type { HookCell } from "@hostpack/host-kit";
import { hookSupport } from "@hostpack/host-kit";
import type { Delivery, Handler, HookReading } from "@hostpack/host-kit/testing";
import { tail } from "../host/errors";
import { readJson, writeFiles } from "../host/files";
import { PluginTestError } from "./errors";
import { kindOf, neutralEvent } from "./neutral-event";
import { type Run, runAsProcess, runInServer } from "./run-handler";
import type { RunningServer } from "./server";
import type { Stage } from "./stage";
import type { FireOptions, HookOutcome, SampleEvent } from "./types";

/** In a flat list, an entry is its own handler. */
type HookGroup = Handler & { matcher?: string; hooks?: Handler[] };
type Hooks = readonly [Hook, ...Hook[]];

function requireSupport({ host }: Stage, hook: Hook, cell: HookCell): void {
  const { level, detail } = hookSupport(host, cell);
  if (level !== "unsupported") return;
  const what = [cell.result && `${cell.result} from`, cell.event, cell.kind && `on "${cell.kind}" tools`];
  throw new PluginTestError(
    `${host.title} does not support ${what.filter(Boolean).join(" ")}: ${detail}. ` +
      `Leave ${host.name} out of this test of the hook ${hook.name}.`,
  );
}

/** The entries in the box's own hooks file that run any of `hooks`, and whose matchers let this delivery through. */
function findHandlers(
  { root, layout, planned, simulator }: Stage,
  hooks: Hooks,
  { event = hooks[0].event, names }: Delivery,
): Map<Handler, Hook> {
  const json = readJson(join(root, layout.hooksFile));
  const { origins = [] } = planned.files.find(({ path }) => path === layout.hooksFile) ?? {};
  const isSelected = ({ matcher }: HookGroup): boolean =>
    !matcher || matcher === "*" || (names?.some((name) => simulator.matches(matcher, name)) ?? true);
  return new Map(
    hooks.flatMap((hook): [Handler, Hook][] => {
      const group = origins
        .filter(({ name, path }) => name === hook.name && path.includes(event))
        .map(({ path }) => path.reduce((parent: unknown, step) => Object(parent)[step], json) as HookGroup)
        .find(isSelected);
      return group ? [[group.hooks?.[0] ?? group, hook]] : [];
    }),
  );
}

/** What a host makes of the answers of several entries, where hosts agree on that. */
function joinReadings({ host }: Stage, readings: readonly HookReading[]): HookReading {
  if (readings.length === 1) return readings[0] as HookReading;
  const text = (key: "deny" | "ask" | "keepGoing" | "context" | "message" | "failure"): string | undefined =>
    readings.flatMap((reading) => reading[key] ?? []).join(key === "context" ? "\n\n" : "\n") || undefined;
  const rest = {
    keepGoing: text("keepGoing"),
    context: text("context"),
    message: text("message"),
    failure: text("failure"),
  };
  if (readings.some(({ deny }) => deny !== undefined)) return { ...rest, deny: text("deny") ?? "" };
  const [changed, another] = readings.filter((reading) => CHANGES.some((key) => reading[key] !== undefined));
  if (another) {
    throw new PluginTestError(
      `${host.title} starts two hooks separately that both change this call, and may keep only one change. ` +
        "Let them share a process: neither resident nor a command, and with the same block for this host.",
    );
  }
  const allow = (!text("ask") && readings.some((reading) => reading.allow)) || undefined;
  return { ...changed, ...rest, ask: text("ask"), allow };
}

function outcomeOf(reading: HookReading, payload: Payload, runs: readonly Run[]): HookOutcome {
  const all = (stream: "stdout" | "stderr"): string => runs.map((run) => run[stream]).join("");
  // An entry's matcher lets through the calls of all its hooks, and the runtime picks among those.
  const reachedCode = ({ outcomes }: Run): boolean =>
    Object.keys(outcomes).length < 2 || Object.values(outcomes).some(({ skipped }) => !skipped);
  const details = { called: runs.some(reachedCode), payload, stdout: all("stdout"), stderr: all("stderr") };
  const outcome = Object.fromEntries(Object.entries(reading).filter(([, value]) => value !== undefined));
  for (const [key, value] of Object.entries(details)) Object.defineProperty(outcome, key, { value });
  return outcome as HookOutcome;
}

function cutContext({ host }: Stage, event: string, { context = "" }: HookReading): string | undefined {
  const cap = host.maxContextLength?.(event);
  if (!cap || context.length <= cap) return undefined;
  return `The context on ${event} has ${context.length} characters, and the host cuts it at ${cap}. Shorten it.`;
}

/** Throws where the host dropped something that the test would otherwise take for the hooks' answer. */
function requireDelivery(stage: Stage, hooks: Hooks, cell: HookCell, runs: readonly Run[], outcome: HookOutcome): void {
  const isSilent = Object.keys(outcome).length === 0;
  for (const hook of hooks) {
    const { result = {}, failure } = runs.find(({ outcomes }) => outcomes[hook.name])?.outcomes[hook.name] ?? {};
    for (const key of failure ? [] : (Object.keys(result) as ResultKey[])) {
      // A dropped message is fine beside a decision, since the test cannot then mistake the result for no opinion.
      const matters = isSilent || (DECISIONS as readonly string[]).includes(key);
      if (matters) requireSupport(stage, hook, { ...cell, result: key });
    }
  }
}

/** The hooks of one event that the host runs. */
export function hooksOn({ host, plugin }: Stage, event: string): Hooks {
  const own = plugin.hooks.filter((hook) => isScopedTo(host.name, hook));
  const [first, ...others] = own.filter((hook) => hook.event === event);
  if (first) return [first, ...others];
  const events = [...new Set(own.map((hook) => hook.event))].join(", ") || "none";
  throw new PluginTestError(`${host.title} runs no hook of ${plugin.name} on ${event}. Its events there: ${events}.`);
}

/** Fires an event at one hook alone, or at all the hooks of that event. */
export async function fireHooks(
  stage: Stage,
  server: () => Promise<RunningServer>,
  hooks: Hooks,
  sample: SampleEvent,
  { allowFailure }: FireOptions,
): Promise<HookOutcome> {
  const { host, simulator } = stage;
  const [first, second] = hooks;
  if (!isScopedTo(host.name, first))
    throw new PluginTestError(
      `${host.title} never runs the hook ${first.name}: its hosts are ${first.hosts?.join(", ")}.`,
    );
  const event = neutralEvent(first, sample, stage);
  const cell = { event: first.event, kind: event.tool && kindOf(host, event.tool) };
  requireSupport(stage, first, cell);
  const delivery = simulator.deliver(event);
  writeFiles(stage.home, delivery.files ?? {});
  const payload = JSON.parse(JSON.stringify({ ...delivery.payload, ...sample.raw })) as Payload;
  if (sample.cwd && event.cwd.startsWith(stage.project)) mkdirSync(event.cwd, { recursive: true });

  const runs: Run[] = [];
  const readings: HookReading[] = [];
  for (const [handler, hook] of findHandlers(stage, hooks, delivery)) {
    const runsOurCode = hook.command === undefined || (hook.speaks ?? host.name) !== host.name;
    const observe = runsOurCode ? { only: second ? undefined : hook.name } : undefined;
    const run = handler.tool
      ? await runInServer(stage, await server(), handler, payload)
      : await runAsProcess(stage, handler, event, payload, observe);
    const outcomes = Object.values(run.outcomes);
    // The call reached the entry for another of its hooks, which was kept from answering. A host may take that for a failure.
    const isForOthers = !second && outcomes.length > 1 && outcomes.every(({ skipped }) => skipped);
    const reading = isForOthers ? {} : simulator.read(delivery.event ?? first.event, run, handler);
    const own = outcomes.flatMap((outcome) => outcome.failure ?? []);
    const failure =
      run.failure ??
      (own.join("\n").trim() ||
        cutContext(stage, first.event, reading) ||
        (reading.failure && `The hook ${hook.name} failed: ${reading.failure}.`));
    if (failure && !allowFailure)
      throw new PluginTestError(`${failure} (in ${host.title})${tail("stderr", run.stderr.replace(failure, ""))}`);
    runs.push(run);
    readings.push({ ...reading, failure });
  }
  const outcome = outcomeOf(joinReadings(stage, readings), payload, runs);
  requireDelivery(stage, hooks, cell, runs, outcome);
  return outcome;
}
