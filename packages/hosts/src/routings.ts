import type { HostName } from "@hostpack/core";
import { claudeRouting } from "./claude/session/routing";
import { codexRouting } from "./codex/session/routing";
import { copilotRouting } from "./copilot/session/routing";
import type { HostRouting } from "./session/routing";

/** How to watch each host's model choose a skill. */
export const HOST_ROUTINGS: Record<HostName, HostRouting> = {
  claude: claudeRouting,
  codex: codexRouting,
  copilot: copilotRouting,
};
