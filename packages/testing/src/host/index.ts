export type {
  HostEvent,
  ModelMessage,
  Offered,
  OfferedPart,
  OfferedTool,
  Step,
  StepOptions,
  StepStatus,
} from "@hostpack/host-kit/testing";
export { installedHosts } from "./binaries";
export { HostRunError } from "./errors";
export { type RunInHostOptions, runInHost } from "./run";
export { createHostSandbox, type ExecOptions, type HostSandbox } from "./sandbox";
export { step } from "./step";
export type { McpStub, StubCall } from "./stubs";
export type * from "./types";
