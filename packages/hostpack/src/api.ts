export { type BuildOptions, type BuildResult, type BuiltBox, build } from "@hostpack/compiler/build";
export { type CheckOptions, type CheckResult, check } from "@hostpack/compiler/check/check";
export type { CheckLevel } from "@hostpack/compiler/check/plugin";
export type { Diagnostic, DiagnosticCode, Severity, Support, SupportEntry } from "@hostpack/core";
export type { Bump, Change } from "@hostpack/release/diff/change";
export type { PluginDiff } from "@hostpack/release/diff/compare";
export type { ReleaseOptions } from "@hostpack/release/publish/release";
export type { ReleasedPlugin, ReleaseResult } from "@hostpack/release/publish/result";
export { release } from "./release";
