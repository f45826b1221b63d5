import type { HostName } from "@hostpack/core";
import { claudeFiring } from "./claude/fire";
import { codexFiring } from "./codex/fire";
import { copilotFiring } from "./copilot/fire";
import type { HostFiring } from "./fire/host";

export type * from "./fire/host";

/** How to stand in for each host towards a built box. */
export const HOST_FIRINGS: Record<HostName, HostFiring> = {
  claude: claudeFiring,
  codex: codexFiring,
  copilot: copilotFiring,
};
