import type { HostName } from "@hostpack/core";
import { claudeChecks } from "./claude/check/index";
import { codexChecks } from "./codex/check/index";
import { copilotChecks } from "./copilot/check/index";
import type { HostChecks } from "./found/check/report";

export const CHECKS: Record<HostName, HostChecks> = {
  claude: claudeChecks,
  codex: codexChecks,
  copilot: copilotChecks,
};
