export * from "./check";
export * from "./options";
export * from "./plugin";
