import type { HostAdapter } from "@hostpack/host-kit";
import { mcpbBox } from "./box";
import { facts } from "./facts";

const mcpb: HostAdapter = {
  apiVersion: 1,
  name: "mcpb",
  facts,
  box: mcpbBox,
  runtime: "./runtime.ts",
  read: async () => (await import("./read/index")).reader,
  testing: async () => (await import("./testing/index")).testing,
};

export default mcpb;
