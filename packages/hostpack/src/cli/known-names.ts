import { type BuildPlan, findConfig } from "@hostpack/compiler";
import { DiagnosticError } from "@hostpack/core";
import type { Host } from "@hostpack/host-kit";
import { UsageError } from "./command";

/** Refuses a `--host` or `--box` that the project does not know. With a broken config, that fault is reported instead. */
export function requireKnown(flag: "host" | "box", given: readonly string[] | undefined, plan: BuildPlan): void {
  const known: readonly string[] = flag === "host" ? plan.hosts.names : plan.hosts.boxNames;
  const wrong = given?.find((name) => !known.includes(name));
  if (wrong === undefined) return;
  const config = findConfig(plan.dir);
  const faults = plan.diagnostics.filter(({ severity, file }) => severity === "error" && config && file === config);
  if (faults.length) throw new DiagnosticError(...faults);
  throw new UsageError(`--${flag} takes ${known.join(", ")}; not "${wrong}".`);
}

/** The hosts that `--host` names, or else all that have an installer. */
export function chosenHosts(given: readonly string[] | undefined, plan: BuildPlan): Host[] {
  requireKnown("host", given, plan);
  return plan.hosts.all.filter(({ name, adapter }) => given?.includes(name) ?? adapter.install);
}
