export * from "./decode";
export * from "./frontmatter";
export * from "./json";
export * from "./json-edit";
export * from "./jsonc";
export * from "./suggest";
export { parseYaml } from "./yaml-parse";
export * from "./yaml-read";
export * from "./yaml-write";
