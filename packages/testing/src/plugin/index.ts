export { buildForTest } from "./build";
export { PluginTestError, ToolCallError } from "./errors";
export { allHosts, type TestPlugin, testPlugin } from "./test-plugin";
export { textImports } from "./text-imports";
export type {
  Answer,
  CallOptions,
  FireOptions,
  HookOutcome,
  ListedTool,
  ResourceOutcome,
  SampleCall,
  SampleEvent,
  TestPluginOptions,
  ToolOutcome,
} from "./types";
