export { createDesk } from "@hostpack/runtime/questions";
