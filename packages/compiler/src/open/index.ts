export * from "./open";
export * from "./read-folder";
export * from "./readers";
