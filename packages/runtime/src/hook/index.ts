export * from "./decide";
export * from "./resident-worker";
export * from "./start-hook";
