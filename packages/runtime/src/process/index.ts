export * from "./protect-stdout";
export * from "./sync-io";
