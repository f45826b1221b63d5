import { titleOf } from "@hostpack/compiler";
import type { HostName } from "@hostpack/core";
import type { Host } from "@hostpack/host-kit";
import type { Step, Transcript } from "@hostpack/host-kit/testing";
import type { DrivenHost } from "./driven-host";
import { describeStep, HostRunError, tail } from "./errors";
import type { ExecResult, HostRun, Problem, SessionOptions, StepResult } from "./types";

function whyNotReached({ calls }: StepResult): string {
  return calls.length > 0
    ? "The call was sent, but the host never came back to the model."
    : "The host ended the turn before it, or never asked the model.";
}

function stepProblems(results: readonly StepResult[], host: HostName, prefix = "steps"): Problem[] {
  return results.flatMap((result, index): Problem[] => {
    const { step, status, output } = result;
    if (status === "skipped") return [];
    if (status === "not-reached") result.reason ??= whyNotReached(result);
    const place = `${prefix}[${index}]`;
    const expected = typeof step.expect === "object" ? step.expect[host] : step.expect;
    const label = `${place} (${describeStep(step)})`;
    const problems: Problem[] = [];
    if (expected === undefined) {
      if (status === "unsupported" || status === "not-offered" || status === "not-reached") {
        problems.push({ kind: status, message: `${label}: ${result.reason}` });
      }
    } else if (expected !== status) {
      const detail = result.reason ?? output.slice(0, 500);
      problems.push({
        kind: "unexpected",
        message: `${label} should be ${expected}, but is ${status}. ${detail}`.trim(),
      });
    }
    // When an agent did not start, its own status has said so already.
    const isExplained = status !== "ok" && (problems.length > 0 || expected === status);
    return isExplained ? problems : [...problems, ...stepProblems(result.steps, host, `${place}.steps`)];
  });
}

export function findProblems(
  host: DrivenHost,
  results: StepResult[],
  transcript: Transcript,
  output: ExecResult,
): Problem[] {
  const { exitCode, stderr, stdout } = output;
  const exit = `The host exited with code ${exitCode}.${tail("stderr", stderr) || tail("stdout", stdout)}`;
  const loading = [...new Set(host.driver.loadProblems(transcript))];
  return [
    ...loading.map((message): Problem => ({ kind: "load-failed", message })),
    ...stepProblems(results, host.name),
    ...(exitCode === 0 ? [] : [{ kind: "exit-code" as const, message: exit }]),
  ];
}

export function requireNoProblems(run: HostRun, allow: SessionOptions["allow"] = []): HostRun {
  const unallowed = run.problems.filter(({ kind }) => allow !== "all" && !allow.includes(kind));
  if (unallowed.length === 0) return run;
  const lines = [
    `The run in ${titleOf(run.host)} did not go as scripted:`,
    ...unallowed.map(({ kind, message }) => `- [${kind}] ${message}`),
    "If that is intended, give the step an `expect`, or list the kind in the run's `allow`.",
  ];
  throw new HostRunError(lines.join("\n"), run);
}

export function modelFault({ title, testedVersion }: Host, run: HostRun, fault: unknown): HostRunError {
  return new HostRunError(`The scripted model could not answer ${title} (tested with ${testedVersion}): ${fault}`, run);
}

export function timeoutError(run: HostRun, timeout: number, step: Step | undefined): HostRunError {
  const idle = run.requests.length === 0 ? "before it asked the model anything" : "after the model had ended its turn";
  const where = step ? `during the step ${describeStep(step)}` : idle;
  const advice = "Look for a hook, server or command that hangs, or raise `timeout`.";
  const message = `${titleOf(run.host)} was stopped after ${timeout} ms, ${where}. ${advice}`;
  return new HostRunError(message + tail("stderr", run.stderr), run);
}
