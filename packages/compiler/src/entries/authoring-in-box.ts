// What `import ... from "hostpack"` gives the code in a box.

export { reference as __reference } from "@hostpack/core";
export * from "@hostpack/core/authoring";
export { defineSettings } from "@hostpack/runtime/settings";
export { defineState } from "@hostpack/runtime/state";
