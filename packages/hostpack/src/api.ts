export { type BuildOptions, type BuildResult, type BuiltBox, type BuiltRemote, build } from "@hostpack/compiler";
export type { CheckLevel, CheckOptions, CheckResult } from "@hostpack/compiler/check";
export type {
  BudgetUse,
  CostItem,
  HostCost,
  InspectedPart,
  InspectedPlugin,
  InspectResult,
  PartInHost,
  RunningCode,
  TextSize,
} from "@hostpack/compiler/inspect";
export { type InspectOptions, inspect, inspectionPage } from "@hostpack/compiler/inspect";
export type { Diagnostic, DiagnosticCode, Severity, Support, SupportEntry } from "@hostpack/core";
export type { Bump, Change, PluginDiff, ReleasedPlugin, ReleaseOptions, ReleaseResult } from "@hostpack/release";
export { check } from "./check";
export { release } from "./release";
