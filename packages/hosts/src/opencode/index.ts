import type { HostAdapter } from "@hostpack/host-kit";
import { box } from "./box";
import { facts } from "./facts";
import { projectSettings } from "./project-settings";

const opencode: HostAdapter = {
  apiVersion: 1,
  name: "opencode",
  facts,
  box,
  runtime: "./runtime.ts",
  entry: "./entry/index.ts",
  projectSettings,
  read: async () => (await import("./read/index")).reader,
  install: async () => (await import("./install")).installer,
  testing: async () => (await import("./testing/index")).testing,
};

export default opencode;
