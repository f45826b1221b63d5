export type {
  Body,
  BoxName,
  Content,
  ContentBlock,
  Context,
  EventName,
  HookContext,
  HookEvent,
  HookResult,
  HostName,
  HostRegistry,
  McpSelector,
  McpServer,
  Person,
  Reference,
  Setting,
  Settings,
  Subagent,
  Text,
  TextLike,
  ToolCall,
  ToolContext,
  ToolKind,
  ToolSelector,
} from "@hostpack/core";
export { content, md, ref, ToolError } from "@hostpack/core";
export * from "./authorize";
export * from "./define";
export type { HookDefinition } from "./hook-types";
