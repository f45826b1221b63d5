// What `import ... from "hostpack"` gives the author's modules while the build evaluates them.
export * from "@hostpack/core/authoring/functions";
export { declareSettings as defineSettings } from "@hostpack/core/authoring/settings";
