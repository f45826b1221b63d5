import type { HostName } from "@hostpack/core";

/**
 * How a step ended. `ok`, `failed` and `denied` are the host's answer; with the others there was no answer.
 * @example expect(run.steps[0].status).toBe("denied");
 */
export type StepStatus = "ok" | "failed" | "denied" | "unsupported" | "not-offered" | "not-reached" | "skipped";

/**
 * What every step takes.
 * @example step.agent({ name: "reviewer", expect: { codex: "unsupported" } });
 */
export interface StepOptions {
  /** Run the step only in these hosts. Elsewhere it keeps its place in the results, as `skipped`. */
  hosts?: readonly HostName[];
  /** The status that the step must have, in every host or by host. Any other status makes the run throw. */
  expect?: StepStatus | Partial<Record<HostName, StepStatus>>;
}

export interface SkillStep extends StepOptions {
  kind: "skill";
  name: string;
  plugin?: string;
  /** Only where the host's skill tool takes arguments. */
  args?: string;
}

export interface InvokeStep extends StepOptions {
  kind: "invoke";
  name: string;
  plugin?: string;
  args?: string;
}

export interface ToolStep extends StepOptions {
  kind: "tool";
  name: string;
  input?: Record<string, unknown>;
  server?: string;
  plugin?: string;
}

export interface AgentStep extends StepOptions {
  kind: "agent";
  /** A plugin's agent. Left out, it is the host's general subagent. */
  name?: string;
  plugin?: string;
  /** The task that the agent is given. */
  prompt?: string;
  /** What the agent's model does. */
  steps?: readonly Step[];
}

export interface RawStep extends StepOptions {
  kind: "raw";
  name: string;
  /** An object, or a string for a free-text tool such as `apply_patch`. */
  input: unknown;
  namespace?: string;
  /** Send the call although the model was not offered the tool. */
  force?: boolean;
}

/**
 * One thing that the model or the user does, in words that suit every host. Write it as data or with `step`.
 * @example const steps: Step[] = [{ kind: "shell", command: "git status" }, step.tool("stamp")];
 */
export type Step =
  | SkillStep
  | InvokeStep
  | ToolStep
  | AgentStep
  | RawStep
  | (StepOptions &
      (
        | { kind: "shell"; command: string }
        | { kind: "write"; path: string; content: string }
        | { kind: "edit"; path: string; oldText: string; newText: string }
        | { kind: "read"; path: string }
        | { kind: "search"; pattern: string; path?: string; glob?: string }
        | { kind: "fetch"; url: string }
        | { kind: "find-tools" }
        | { kind: "compact" }
        | { kind: "say"; text: string }
        | { kind: "prompt"; text: string }
      ));

/** The steps that become tool calls. */
export type CallStep = Exclude<Step, { kind: "say" | "prompt" | "invoke" }>;
