export * from "./diagnostics";
export * from "./files";
export * from "./limits";
export * from "./names";
