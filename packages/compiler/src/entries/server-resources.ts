import { resourceMethod } from "@hostpack/runtime/resources";

module.exports = { resourceMethod };
