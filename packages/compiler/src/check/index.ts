export * from "./check";
export * from "./hook-findings";
export { notInClone } from "./installed-copy";
export * from "./launched";
export * from "./options";
export * from "./plugin";
export { checkToolsExist } from "./references";
export { relocated, type Subject } from "./subject";
