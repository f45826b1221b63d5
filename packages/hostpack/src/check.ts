import { type CheckOptions, type CheckResult, check as checkWith } from "@hostpack/compiler/check";
import { DiagnosticError, error } from "@hostpack/core";

/**
 * Finds what a host would refuse or lose. Without `run` it writes nothing, and runs none of a plugin folder's code.
 * @example
 * const { ok, diagnostics } = await check({ dir: "my-plugin", strict: true });
 */
export async function check(options: CheckOptions = {}): Promise<CheckResult> {
  if (options.run && options.readOnly) {
    const message = "`run` runs the plugin's code, which `readOnly` forbids.";
    throw new DiagnosticError(error("check-option-invalid", message, "Give only one of them."));
  }
  return checkWith(options, options.run ? (await import("./check-run/trial")).trial : undefined);
}
