export * from "./background";
export * from "./decide";
export * as extras from "./extras";
export * from "./resident-worker";
export * from "./start-hook";
