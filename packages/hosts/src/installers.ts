import type { HostName } from "@hostpack/core";
import { claudeInstaller } from "./claude/installer";
import { codexInstaller } from "./codex/installer";
import { copilotInstaller } from "./copilot/installer";
import type { HostInstaller } from "./installer";

export const HOST_INSTALLERS: Record<HostName, HostInstaller> = {
  claude: claudeInstaller,
  codex: codexInstaller,
  copilot: copilotInstaller,
};
