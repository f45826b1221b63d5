export * from "@hostpack/testing";
export { pluginHosts } from "./plugin-hosts/ask";
