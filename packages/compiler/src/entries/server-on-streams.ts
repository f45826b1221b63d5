import type { ServerFacts, ServerHost } from "@hostpack/core";
import { startServerOnStreams } from "@hostpack/runtime/server-on-streams";

declare const __facts: ServerFacts;
declare const __hosts: ServerHost[];

startServerOnStreams(__facts, __hosts, __dirname);
