export * from "./check";
export * from "./hook-findings";
export * from "./launched";
export * from "./options";
export * from "./plugin";
export { checkToolsExist } from "./references";
export { notInClone } from "./installed-copy";
export { relocated, type Subject } from "./subject";
