export { type BuildOptions, type BuildResult, type BuiltBox, build } from "@hostpack/compiler/build";
export { type CheckOptions, type CheckResult, check } from "@hostpack/compiler/check/check";
export type { CheckLevel } from "@hostpack/compiler/check/plugin";
export type { Diagnostic, DiagnosticCode, Severity, Support, SupportEntry } from "@hostpack/core";
