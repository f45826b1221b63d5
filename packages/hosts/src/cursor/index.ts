import type { HostAdapter } from "@hostpack/host-kit";
import { cursorBox } from "./box";
import { facts } from "./facts";

const cursor: HostAdapter = {
  apiVersion: 1,
  name: "cursor",
  facts,
  box: cursorBox,
  runtime: "./runtime.ts",
  read: async () => (await import("./read/index")).reader,
  install: async () => (await import("./install")).cursorInstaller,
  testing: async () => (await import("./testing/index")).testing,
};

export default cursor;
