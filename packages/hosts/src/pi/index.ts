import type { HostAdapter } from "@hostpack/host-kit";
import { piBox } from "./box";
import type {} from "./descriptor";
import { facts } from "./facts";
import { projectSettings } from "./project-settings";

const pi: HostAdapter = {
  apiVersion: 1,
  name: "pi",
  facts,
  box: piBox,
  runtime: "./runtime.ts",
  entry: "./extension/index.ts",
  projectSettings,
  read: async () => (await import("./read/index")).reader,
  install: async () => (await import("./install")).piInstaller,
  testing: async () => (await import("./testing/index")).testing,
};

export default pi;
