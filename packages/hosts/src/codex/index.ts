import type { HostAdapter } from "@hostpack/host-kit";
import { codexBox } from "./box";
import { facts } from "./facts";
import { projectSettings } from "./project-settings";
import { codexInStandardBox } from "./standard-box";

const codex: HostAdapter = {
  apiVersion: 1,
  name: "codex",
  facts,
  box: codexBox,
  alsoJoins: codexInStandardBox,
  runtime: "./runtime.ts",
  projectSettings,
  read: async () => (await import("./read/index")).reader,
  install: async () => (await import("./install")).codexInstaller,
  testing: async () => (await import("./testing/index")).testing,
};

export default codex;
