export { type BuildOptions, type BuildResult, type BuiltBox, build } from "@hostpack/compiler/build";
export type { Diagnostic, DiagnosticCode, Severity, Support, SupportEntry } from "@hostpack/core";
