import type { Step } from "@hostpack/host-kit/testing";
import type { HostRun } from "./types";

/**
 * A run that proves nothing: a missing host, a refused option, a timeout, or a problem that was not allowed.
 * @example try { await runInHost(options); } catch (error) { if (error instanceof HostRunError) console.log(error.run?.stderr); }
 */
export class HostRunError extends Error {
  /** What was seen, when the session got as far as starting. */
  declare readonly run?: HostRun;

  constructor(message: string, run?: HostRun) {
    super(message);
    this.name = "HostRunError";
    // Not enumerable, or test runners would print every request along with the message.
    Object.defineProperty(this, "run", { value: run });
  }
}

export function describeStep(step: Step): string {
  const { kind, hosts: _hosts, expect: _expect, ...fields } = step;
  const subject = Object.values(fields).find((value) => typeof value === "string");
  return subject === undefined ? kind : `${kind} ${JSON.stringify(subject.slice(0, 80))}`;
}

/** The end of a program's output, to go after a message. */
export function tail(label: string, output: string): string {
  const text = output.trim().slice(-1500);
  return text ? `\n${label}:\n${text}` : "";
}
