export type { Bump, Change } from "./diff/change";
export type { PluginDiff } from "./diff/compare";
export * from "./diff/diff";
export { boxBranch, boxFolder } from "./layout";
export * from "./publish/release";
export type { ReleasedPlugin, ReleaseResult } from "./publish/result";
export * from "./team/team";
export type { Difference } from "./verify/files";
export * from "./verify/verify";
