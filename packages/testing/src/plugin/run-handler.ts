import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { CheckedResult, ContentBlock, Payload } from "@hostpack/core";
import type { Ended, Handler, NeutralEvent } from "@hostpack/host-kit/testing";
import { runProcess } from "../host/processes";
import { textOf } from "./call";
import type { RunningServer } from "./server";
import { commandLine, type Stage } from "./stage";

/** How a handler ended, and what the runtime says came of each hook inside it. */
export type Run = Ended & {
  outcomes: Record<string, { result?: CheckedResult; failure?: string; skipped?: boolean }>;
  /** From the server, when a resident hook gave no answer at all. */
  failure?: string;
};

const DEFAULT_TIMEOUT_SECONDS = 600;
let firings = 0;

function takeObserved(file: string): Run["outcomes"] {
  if (!existsSync(file)) return {};
  const [line = ""] = readFileSync(file, "utf8").split("\n");
  rmSync(file);
  return JSON.parse(line);
}

/** `observe` is absent for an author's own script. With `only`, the entry's other hooks do not run. */
export async function runAsProcess(
  stage: Stage,
  handler: Handler,
  event: NeutralEvent,
  payload: Payload,
  observe: { only?: string } | undefined,
): Promise<Run> {
  const start = stage.simulator.startHook(handler, stage, event, stage.user);
  const observed = join(stage.scratch, `observed-${firings++}`);
  const { program, args, env } = commandLine(stage, start, observe && observed);
  if (observe?.only) env.HOSTPACK_OBSERVED_HOOK = observe.only;
  const timeout = (handler.timeout ?? DEFAULT_TIMEOUT_SECONDS) * 1000;
  const input = JSON.stringify(payload);
  const ended = await runProcess(program, args, { cwd: start.cwd, env, timeout, input, groups: stage.groups });
  return { ...ended, outcomes: takeObserved(observed) };
}

const turns = new WeakMap<RunningServer, Promise<unknown>>();

/** One at a time, since a server has one stderr and one file of answers. */
export function runInServer(stage: Stage, server: RunningServer, handler: Handler, payload: Payload): Promise<Run> {
  const run = async (): Promise<Run> => {
    const logged = server.stderr().length;
    const request = { name: handler.tool as string, arguments: stage.simulator.toolInput?.(handler, payload) };
    const timeout = (handler.timeout ?? DEFAULT_TIMEOUT_SECONDS) * 1000;
    const { content, isError } = await server.client.callTool(request, undefined, { timeout });
    const text = textOf(content as ContentBlock[]);
    const ended = { stderr: server.stderr().slice(logged), timedOut: false, outcomes: takeObserved(server.observed) };
    return isError ? { ...ended, stdout: "", exitCode: 1, failure: text } : { ...ended, stdout: text, exitCode: 0 };
  };
  const turn = (turns.get(server) ?? Promise.resolve()).then(run, run);
  turns.set(server, turn);
  return turn;
}
