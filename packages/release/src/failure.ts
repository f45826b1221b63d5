import { type Diagnostic, DiagnosticError, error } from "@hostpack/core";

/** What a refusal or a failing disk threw, as diagnostics. Anything else is a bug of ours, and is thrown on. */
export function toDiagnostics(thrown: unknown): Diagnostic[] {
  if (thrown instanceof DiagnosticError) return thrown.diagnostics;
  const { syscall, message } = thrown as NodeJS.ErrnoException;
  if (!syscall) throw thrown;
  const fix = "Check the path, its permissions and the free space, then run the command again.";
  return [error("write-failed", `A file could not be read or written: ${message}.`, fix)];
}
