export * from "./changes";
export * from "./decode";
export * from "./encode";
export * from "./entry-box";
export * from "./hook-runner";
export * from "./patch";
export * from "./patch-changes";
export * from "./paths";
