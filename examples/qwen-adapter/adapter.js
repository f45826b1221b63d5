import { box } from "./box.js";
import { facts } from "./facts.js";

/** @type {import("hostpack/host").HostAdapter} */
export default {
  apiVersion: 1,
  name: "qwen",
  facts,
  box,
  runtime: "./runtime.js",
  // The rest is optional, and a build loads none of it.
  read: async () => (await import("./reader.js")).reader,
  install: async () => (await import("./installer.js")).installer,
  testing: async () => ({
    simulator: (await import("./simulator.js")).simulator,
    ...(await import("./driver.js")).session,
  }),
};
