export * from "./background";
export * from "./decide";
export * from "./extras";
export * from "./resident-worker";
export * from "./start-hook";
