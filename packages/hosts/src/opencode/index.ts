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
  read: async () => (await import("./read/index")).reader,
  install: async () => (await import("./install")).installer,
  testing: async () => (await import("./testing/index")).testing,
};

export default opencode;
