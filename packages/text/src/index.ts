export * from "./decode";
export * from "./frontmatter";
export * from "./json";
export * from "./suggest";
export * from "./yaml-read";
export * from "./yaml-write";
