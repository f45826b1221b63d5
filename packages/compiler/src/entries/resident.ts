import { isMainThread } from "node:worker_threads";
import { serveResidentHook } from "@hostpack/runtime/hook";
import { callInThread } from "@hostpack/runtime/server";

// The server loads this file to start threads, and each thread starts from it.
if (isMainThread) module.exports = { callInThread };
else serveResidentHook();
