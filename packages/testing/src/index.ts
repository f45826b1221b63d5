export * from "./host/index";
export * from "./plugin/index";
