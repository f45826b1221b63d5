import type { HostAdapter } from "@hostpack/host-kit";
import { geminiBox } from "./box";
import { facts } from "./facts";

const gemini: HostAdapter = {
  apiVersion: 1,
  name: "gemini",
  facts,
  box: geminiBox,
  runtime: "./runtime.ts",
  read: async () => (await import("./read/index")).reader,
  install: async () => (await import("./install")).geminiInstaller,
  testing: async () => (await import("./testing/index")).testing,
};

export default gemini;
