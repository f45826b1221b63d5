export * as stateStore from "@hostpack/runtime/state";
export * from "./build";
export type { Program } from "./bundle/bundle-programs";

export * from "./bundle/packages";
export * from "./hosts";
export { BuildMemory } from "./load/build-memory";
export { findConfig, loadWorkspace } from "./load/load-workspace";
export { SOURCE_FOLDERS } from "./parts/index";
export { mainFile } from "./parts/part-kind";
export type { PlannedBox } from "./plan/plan-box";
export * from "./plan/plan-build";
export type { RemoteGap } from "./plan/remote-scope";
export { discoverParts } from "./source/discover";
export * from "./source/paths";
export { LITTER, SourceTree } from "./source/source-tree";
export { findWorkspaceRoot } from "./source/workspace-root";
export { entriesInTheWay, writeNewFolder } from "./write/new-folder";
export { isAlive, OUTPUT_RECORD, pluginsInOutput, writeOutput } from "./write/write-output";
