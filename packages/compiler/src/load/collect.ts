import { type Diagnostic, DiagnosticError } from "@hostpack/core";

/** Runs `work`, and turns an expected failure into diagnostics so that the run goes on. A limit still ends it. */
export function collecting<T>(diagnostics: Diagnostic[], work: () => T): T | undefined {
  try {
    return work();
  } catch (thrown) {
    if (!(thrown instanceof DiagnosticError) || thrown.diagnostics[0]?.code === "limit-exceeded") throw thrown;
    diagnostics.push(...thrown.diagnostics);
    return undefined;
  }
}
