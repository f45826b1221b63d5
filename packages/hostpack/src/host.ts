// What a host adapter is written against. The built-in adapters import the same modules.
export type {
  Agent,
  Bin,
  BoxFile,
  CheckedResult,
  Command,
  DecodedEvent,
  Environment,
  Hook,
  HookCodec,
  HookFacts,
  HostDescriptor,
  HostName,
  HostRegistry,
  Json,
  JsonObject,
  Marketplace,
  Part,
  Payload,
  Piece,
  Placeholder,
  Plugin,
  ProsePart,
  Reference,
  Selector,
  ServerHost,
  Skill,
  Support,
  Tool,
  ToolCall,
  ToolKind,
} from "@hostpack/core";
export {
  compareText,
  EVENT_RESULTS,
  emulated,
  isObject,
  isSharedEvent,
  NATIVE,
  nativeBut,
  RESIDENT_TOOL,
  ROOT_MARK,
  settingVariable,
  unsupported,
} from "@hostpack/core";
export * from "@hostpack/host-kit";
export * from "@hostpack/host-kit/read";
export * from "@hostpack/host-kit/runtime";
export * from "@hostpack/host-kit/testing";
export { decodeText, encodingOf, mappingLines, readMapping, writeMarkdown } from "@hostpack/text";
