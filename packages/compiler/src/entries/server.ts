import type { ServerFacts } from "@hostpack/core";
import { SERVER_HOSTS } from "@hostpack/hosts/server-hosts";
import { startServer } from "@hostpack/runtime/server/stdio";

declare const __facts: ServerFacts;

startServer(__facts, SERVER_HOSTS, __dirname);
