import { extras } from "@hostpack/runtime/hook";

module.exports = extras;
