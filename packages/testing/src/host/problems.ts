import type { HostName } from "@hostpack/core";
import { describeStep } from "./errors";
import type { Problem, StepResult } from "./types";

function whyNotReached({ calls }: StepResult): string {
  return calls.length > 0
    ? "The call was sent, but the host never came back to the model."
    : "The host ended the turn before it, or never asked the model.";
}

export function stepProblems(results: readonly StepResult[], host: HostName, prefix = "steps"): Problem[] {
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
