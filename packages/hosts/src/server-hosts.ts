import type { ServerHost } from "@hostpack/core";
import { claudeServerHost } from "./claude/server-host";
import { codexServerHost } from "./codex/server-host";
import { copilotServerHost } from "./copilot/server-host";

/** Ships inside the server, so it imports nothing else of this package. */
export const SERVER_HOSTS: readonly ServerHost[] = [claudeServerHost, codexServerHost, copilotServerHost];
