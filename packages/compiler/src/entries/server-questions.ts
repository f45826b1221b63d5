import { createDesk } from "@hostpack/runtime/questions";

module.exports = { createDesk };
