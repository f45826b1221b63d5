import type { HostAdapter } from "@hostpack/host-kit";
import { box } from "./box";
import { facts } from "./facts";

const opencode: HostAdapter = {
  apiVersion: 1,
  name: "opencode",
  facts,
  box,
  runtime: "./runtime.ts",
  entry: "./entry/index.ts",
  testing: async () => (await import("./testing/index")).testing,
};

export default opencode;
