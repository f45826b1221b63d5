import type { HostName } from "@hostpack/core";
import { claudeSession } from "./claude/session/index";
import { codexSession } from "./codex/session/index";
import { copilotSession } from "./copilot/session/index";
import type { HostSession } from "./session/host";

export type * from "./session/host";
export type * from "./session/model";
export type * from "./session/steps";

/** How to hold a scripted session with each host. */
export const HOST_SESSIONS: Record<HostName, HostSession> = {
  claude: claudeSession,
  codex: codexSession,
  copilot: copilotSession,
};
