import type { HostAdapter } from "@hostpack/host-kit";
import { agentPluginsBox } from "./box";
import { facts } from "./facts";
import { projectSettings } from "./project-settings";

const copilot: HostAdapter = {
  apiVersion: 1,
  name: "copilot",
  facts,
  box: agentPluginsBox,
  runtime: "./runtime.ts",
  projectSettings,
  read: async () => (await import("./read/index")).reader,
  install: async () => (await import("./install")).copilotInstaller,
  testing: async () => (await import("./testing/index")).testing,
};

export default copilot;
