import { startRunner } from "@hostpack/runtime/runner";

startRunner(`${__dirname}/../..`);
