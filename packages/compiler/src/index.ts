export { applyPlan, type BuildOptions, type BuildResult, type BuiltBox, build } from "./build";
export { type CheckOptions, type CheckResult, check, checkPlan } from "./check/check";
export { findConfig } from "./load/load-workspace";
export type { PlannedBox } from "./plan/plan-box";
export { type BuildPlan, type PlannedPlugin, type PlanOptions, planBuild } from "./plan/plan-build";
