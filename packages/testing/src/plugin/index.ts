export { buildForTest } from "./build";
export { PluginTestError, ToolCallError } from "./errors";
export { allHosts, type TestPlugin, testPlugin } from "./test-plugin";
export { textImports } from "./text-imports";
export type {
  CallOptions,
  FireOptions,
  HookOutcome,
  ListedTool,
  SampleCall,
  SampleEvent,
  TestPluginOptions,
  ToolOutcome,
} from "./types";
