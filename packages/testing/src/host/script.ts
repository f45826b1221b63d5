import type { HostName } from "@hostpack/core";
import type { Step } from "@hostpack/host-kit/testing";
import { hostsFor } from "./driven-host";
import { requireLoopback } from "./environment";
import { HostRunError } from "./errors";
import type { SessionOptions, StepResult } from "./types";

/** The text fields that each kind of step cannot do without. */
const REQUIRED: Record<Step["kind"], string[]> = {
  skill: ["name"],
  invoke: ["name"],
  tool: ["name"],
  agent: [],
  raw: ["name"],
  shell: ["command"],
  write: ["path", "content"],
  edit: ["path", "oldText", "newText"],
  read: ["path"],
  search: ["pattern"],
  fetch: ["url"],
  "find-tools": [],
  compact: [],
  say: ["text"],
  prompt: ["text"],
};

function isUserStep({ kind }: Step): boolean {
  return kind === "prompt" || kind === "invoke";
}

function checkSteps(steps: readonly Step[], named: Map<string, string>, prefix = "steps"): void {
  if (!Array.isArray(steps)) throw new HostRunError(`${prefix} must be a list of steps. It may be empty.`);
  for (const [index, step] of (steps as readonly Step[]).entries()) {
    const place = `${prefix}[${index}]`;
    if (!Object.hasOwn(REQUIRED, step?.kind)) {
      throw new HostRunError(
        `${place} is not a step. Its \`kind\` must be one of: ${Object.keys(REQUIRED).join(", ")}.`,
      );
    }
    const missing = REQUIRED[step.kind].find((field) => typeof Reflect.get(step, field) !== "string");
    if (missing) throw new HostRunError(`${place} (${step.kind}) needs \`${missing}\` as text.`);
    for (const host of [...(step.hosts ?? []), ...(typeof step.expect === "object" ? Object.keys(step.expect) : [])])
      named.set(host, place);
    if (isUserStep(step) && prefix !== "steps") {
      throw new HostRunError(`${place} is something that the user does. Move it out of the agent's steps.`);
    }
    if (step.kind === "fetch") requireLoopback(step.url, `${place}.url`);
    if (step.kind === "agent") checkSteps(step.steps ?? [], named, `${place}.steps`);
  }
}

export async function checkScript(
  { steps, permissions = "allow", timeout = 1 }: SessionOptions,
  source: string | undefined,
): Promise<void> {
  const named = new Map<string, string>();
  checkSteps(steps, named);
  // A misspelt host would switch a step or its check off in silence.
  const { names } = await hostsFor([...named.keys()], source);
  for (const [host, place] of named) {
    if (!names.includes(host as HostName))
      throw new HostRunError(`${place} names "${host}", which is not a host: ${names.join(", ")}.`);
  }
  if (!["allow", "ask"].includes(permissions)) throw new HostRunError('`permissions` must be "allow" or "ask".');
  if (!(timeout > 0 && timeout < 2 ** 31)) throw new HostRunError("`timeout` must be milliseconds, from 1 to 2 ** 31.");
}

export function flattenSteps(results: readonly StepResult[]): Step[] {
  return results.flatMap(({ step, status, steps }) => (status === "skipped" ? [] : [step, ...flattenSteps(steps)]));
}

/** One prompt of the user, and what the model does about it. */
export interface Exchange {
  opener?: StepResult;
  steps: StepResult[];
}

export function splitExchanges(results: readonly StepResult[], hasPrompt: boolean): Exchange[] {
  const exchanges: Exchange[] = [{ steps: [] }];
  for (const result of results.filter(({ status }) => status !== "skipped")) {
    if (isUserStep(result.step)) exchanges.push({ opener: result, steps: [] });
    else exchanges.at(-1)?.steps.push(result);
  }
  const opensWithUserStep = exchanges.length > 1 && exchanges[0]?.steps.length === 0;
  return opensWithUserStep && !hasPrompt ? exchanges.slice(1) : exchanges;
}
