// What `import ... from "hostpack"` gives the author's modules while the build evaluates them.

export { declareSettings as defineSettings, declareState as defineState } from "@hostpack/core";
export * from "@hostpack/core/authoring";
