export type {
  Body,
  BoxName,
  Content,
  ContentBlock,
  Context,
  EventName,
  FileChange,
  HookContext,
  HookEvent,
  HookResult,
  HookToolCall as ToolCall,
  HostName,
  HostRegistry,
  McpSelector,
  McpServer,
  Person,
  Reference,
  ResourceContext,
  Setting,
  Settings,
  State,
  Subagent,
  Text,
  TextLike,
  ToolContext,
  ToolKind,
  ToolSelector,
  TranscriptEntry,
} from "@hostpack/core";
export { content, md, ref, ToolError } from "@hostpack/core";
export * from "./authorize";
export * from "./define";
export type { HookDefinition } from "./hook-types";
