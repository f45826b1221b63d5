import type { BoxName } from "@hostpack/core";
import { agentPluginsImporter } from "./agent-plugins/import";
import { claudeImporter } from "./claude/import";
import { codexImporter } from "./codex/import";
import type { LayoutImporter } from "./found/import";

export const IMPORTERS: Record<BoxName, LayoutImporter> = {
  claude: claudeImporter,
  codex: codexImporter,
  "agent-plugins": agentPluginsImporter,
};

/** Spells the plugin's root and data folder as a source tree does. */
export { withNeutralVariables } from "./claude/import";

/** The layout that needs no manifest, in which bare skills and parts are read. */
export const LENIENT_LAYOUT: BoxName = "claude";
