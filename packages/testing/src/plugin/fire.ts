import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import {
  type CheckedResult,
  type ContentBlock,
  DECISIONS,
  type Hook,
  isScopedTo,
  type Payload,
  type ResultKey,
} from "@hostpack/core";
import type { HookCell } from "@hostpack/host-kit";
import { hookSupport } from "@hostpack/host-kit";
import type { Delivery, Ended, Handler, HookReading, NeutralEvent } from "@hostpack/host-kit/testing";
import { tail } from "../host/errors";
import { readJson } from "../host/files";
import { runProcess } from "../host/processes";
import { textOf } from "./call";
import { PluginTestError } from "./errors";
import { kindOf, neutralEvent } from "./neutral-event";
import type { RunningServer } from "./server";
import { commandLine, type Stage } from "./stage";
import type { FireOptions, HookOutcome, SampleEvent } from "./types";

type HookGroup = { matcher?: string; hooks: Handler[] };
/** How the hook's process ended, and what the runtime says happened inside it. */
type Run = Ended & { failure?: string; result?: CheckedResult };

const DEFAULT_TIMEOUT_SECONDS = 600;
let firings = 0;

function requireSupport({ host }: Stage, hook: Hook, cell: HookCell): void {
  const { level, detail } = hookSupport(host, cell);
  if (level !== "unsupported") return;
  const what = [cell.result && `${cell.result} from`, cell.event, cell.kind && `on "${cell.kind}" tools`];
  throw new PluginTestError(
    `${host.title} does not support ${what.filter(Boolean).join(" ")}: ${detail}. ` +
      `Leave ${host.name} out of this test of the hook ${hook.name}.`,
  );
}

/** The hook's entry in the box's own hooks file, if its matcher lets this delivery through. */
function findHandler(
  { root, layout, planned, simulator }: Stage,
  hook: Hook,
  { event = hook.event, names }: Delivery,
): Handler | undefined {
  const json = readJson(join(root, layout.hooksFile));
  const { origins = [] } = planned.files.find(({ path }) => path === layout.hooksFile) ?? {};
  return origins
    .filter(({ name, path }) => name === hook.name && path.includes(event))
    .map(({ path }) => path.reduce((parent: unknown, step) => Object(parent)[step], json) as HookGroup)
    .find(
      ({ matcher }) => !matcher || matcher === "*" || (names?.some((name) => simulator.matches(matcher, name)) ?? true),
    )?.hooks[0];
}

function takeObserved(file: string): Pick<Run, "failure" | "result"> {
  if (!existsSync(file)) return {};
  const [line = ""] = readFileSync(file, "utf8").split("\n");
  rmSync(file);
  const { failure, result } = JSON.parse(line) as Run;
  return { failure: failure?.trim() || undefined, result };
}

async function runAsProcess(
  stage: Stage,
  hook: Hook,
  handler: Handler,
  event: NeutralEvent,
  payload: Payload,
): Promise<Run> {
  const start = stage.simulator.startHook(handler, stage, event, stage.user);
  const observed = join(stage.scratch, `observed-${firings++}`);
  const { program, args, env } = commandLine(stage, start, hook.command === undefined ? observed : undefined);
  const timeout = (handler.timeout ?? DEFAULT_TIMEOUT_SECONDS) * 1000;
  const input = JSON.stringify(payload);
  const ended = await runProcess(program, args, { cwd: start.cwd, env, timeout, input, groups: stage.groups });
  return { ...ended, ...takeObserved(observed) };
}

const turns = new WeakMap<RunningServer, Promise<unknown>>();

/** One at a time, since a server has one stderr and one file of answers. */
function runInServer(stage: Stage, server: RunningServer, handler: Handler, payload: Payload): Promise<Run> {
  const run = async (): Promise<Run> => {
    const logged = server.stderr().length;
    const request = { name: handler.tool as string, arguments: stage.simulator.toolInput?.(handler, payload) };
    const timeout = (handler.timeout ?? DEFAULT_TIMEOUT_SECONDS) * 1000;
    const { content, isError } = await server.client.callTool(request, undefined, { timeout });
    const text = textOf(content as ContentBlock[]);
    const ended = { stderr: server.stderr().slice(logged), timedOut: false, ...takeObserved(server.observed) };
    return isError ? { ...ended, stdout: "", exitCode: 1, failure: text } : { ...ended, stdout: text, exitCode: 0 };
  };
  const turn = (turns.get(server) ?? Promise.resolve()).then(run, run);
  turns.set(server, turn);
  return turn;
}

function outcomeOf(reading: HookReading, payload: Payload, run?: Run): HookOutcome {
  const details = { called: !!run, payload, stdout: run?.stdout ?? "", stderr: run?.stderr ?? "" };
  const outcome = Object.fromEntries(Object.entries(reading).filter(([, value]) => value !== undefined));
  for (const [key, value] of Object.entries(details)) Object.defineProperty(outcome, key, { value });
  return outcome as HookOutcome;
}

export async function fireHook(
  stage: Stage,
  server: () => Promise<RunningServer>,
  hook: Hook,
  sample: SampleEvent,
  { allowFailure }: FireOptions,
): Promise<HookOutcome> {
  const { host, simulator } = stage;
  if (!isScopedTo(host.name, hook))
    throw new PluginTestError(
      `${host.title} never runs the hook ${hook.name}: its hosts are ${hook.hosts?.join(", ")}.`,
    );
  const event = neutralEvent(hook, sample, stage);
  const cell = { event: hook.event, kind: event.tool && kindOf(host, event.tool) };
  requireSupport(stage, hook, cell);
  const delivery = simulator.deliver(event);
  const payload = JSON.parse(JSON.stringify({ ...delivery.payload, ...sample.raw })) as Payload;
  const handler = findHandler(stage, hook, delivery);
  if (!handler) return outcomeOf({}, payload);

  if (sample.cwd && event.cwd.startsWith(stage.project)) mkdirSync(event.cwd, { recursive: true });
  const run = handler.tool
    ? await runInServer(stage, await server(), handler, payload)
    : await runAsProcess(stage, hook, handler, event, payload);
  const reading = simulator.read(delivery.event ?? hook.event, run, handler);
  const failure = run.failure ?? (reading.failure && `The hook ${hook.name} failed: ${reading.failure}.`);
  if (failure && !allowFailure)
    throw new PluginTestError(`${failure} (in ${host.title})${tail("stderr", run.stderr.replace(failure, ""))}`);

  const outcome = outcomeOf({ ...reading, failure }, payload, run);
  const isSilent = Object.keys(outcome).length === 0;
  for (const [result, value] of Object.entries(run.result ?? {}) as [ResultKey, unknown][]) {
    // A dropped message is fine if a decision arrived with it, since the test cannot then mistake the result for no
    // opinion.
    const matters = isSilent || (DECISIONS as readonly string[]).includes(result);
    if (value !== undefined && matters) requireSupport(stage, hook, { ...cell, result });
  }
  return outcome;
}
