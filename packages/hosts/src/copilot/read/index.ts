import type { HostReader } from "@hostpack/host-kit/read";
import { claimsStandard } from "../../agent-plugins/read";
import { CLAUDE_CATALOGUE } from "../../claude/box";
import { COPILOT_CATALOGUE } from "../box";
import { copilotChecks } from "./check/index";
import { copilotContextCost } from "./context-cost";
import { agentPluginsImporter } from "./import";
import { readCopilot } from "./plugin";

export const reader: HostReader = {
  read: readCopilot,
  checks: copilotChecks,
  contextCost: copilotContextCost,
  importer: agentPluginsImporter,
  catalogues: ["marketplace.json", ".plugin/marketplace.json", COPILOT_CATALOGUE, CLAUDE_CATALOGUE],
  claimsManifest: claimsStandard,
};
