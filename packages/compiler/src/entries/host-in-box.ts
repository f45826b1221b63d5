// What `import ... from "hostpack/host"` gives an adapter's runtime module.
export { isObject } from "@hostpack/core";
export * from "@hostpack/host-kit/runtime";
