export * from "./handler";
export * from "./listen";
export * from "./node-main";
export * from "./types";
