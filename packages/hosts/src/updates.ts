import type { HostName } from "@hostpack/core";
import { claudeUpdates } from "./claude/updates";
import type { InstallTarget } from "./clis";
import { codexUpdates } from "./codex/updates";
import { copilotUpdates } from "./copilot/updates";

/** How a new version in a git marketplace reaches a host's users. */
export interface HostUpdates {
  /** Argument lists without the program's name. */
  commands(target: Omit<InstallTarget, "source">): string[][];
  /** Where users approve hooks, in a host that skips them after every install and update until they have. */
  approveHooksWith?: string;
  /** What the host itself writes into an installed box. */
  ownFiles?: RegExp;
}

export const HOST_UPDATES: Record<HostName, HostUpdates> = {
  claude: claudeUpdates,
  codex: codexUpdates,
  copilot: copilotUpdates,
};
