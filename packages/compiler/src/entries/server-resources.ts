export { resourceMethod } from "@hostpack/runtime/resources";
