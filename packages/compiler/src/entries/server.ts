import type { ServerFacts, ServerHost } from "@hostpack/core";
import { startServer } from "@hostpack/runtime/server";

declare const __facts: ServerFacts;
declare const __hosts: ServerHost[];

startServer(__facts, __hosts, __dirname);
