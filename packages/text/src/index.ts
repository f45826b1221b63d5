export * from "./decode";
export * from "./frontmatter";
export * from "./json";
export * from "./jsonc";
export * from "./suggest";
export { parseYaml } from "./yaml-parse";
export * from "./yaml-read";
export * from "./yaml-write";
