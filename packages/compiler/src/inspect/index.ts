export * from "./format";
export * from "./inspect";
export * from "./model";
export * from "./page/page";
