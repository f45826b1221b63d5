import type { HostAdapter } from "@hostpack/host-kit";
import { claudeBox } from "./box";
import { facts } from "./facts";
import { projectSettings } from "./project-settings";

const claude: HostAdapter = {
  apiVersion: 1,
  name: "claude",
  facts,
  box: claudeBox,
  runtime: "./runtime.ts",
  projectSettings,
  read: async () => (await import("./read/index")).reader,
  install: async () => (await import("./install")).claudeInstaller,
  testing: async () => (await import("./testing/index")).testing,
};

export default claude;
