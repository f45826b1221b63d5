export * from "./decode";
export * from "./encode";
export * from "./patch";
export * from "./paths";
