// What `import ... from "hostpack"` gives the code in a box.
export * from "@hostpack/core/authoring/functions";
export { reference as __reference } from "@hostpack/core/authoring/references";
export { defineSettings } from "@hostpack/runtime/settings";
