import type { HostAdapter } from "@hostpack/host-kit";
import { claudeBox } from "./box";
import { facts } from "./facts";

const claude: HostAdapter = {
  apiVersion: 1,
  name: "claude",
  facts,
  box: claudeBox,
  runtime: "./runtime.ts",
  read: async () => (await import("./read/index")).reader,
  install: async () => (await import("./install")).claudeInstaller,
  testing: async () => (await import("./testing/index")).testing,
};

export default claude;
