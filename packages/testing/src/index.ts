export * from "./host/index";
