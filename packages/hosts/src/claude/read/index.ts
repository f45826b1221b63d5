import type { HostReader } from "@hostpack/host-kit/read";
import { asText, findHooks } from "@hostpack/host-kit/read";
import { CLAUDE_CATALOGUE } from "../box";
import { claudeChecks } from "./check/index";
import { claudeContextCost } from "./context-cost";
import { claudeImporter } from "./import";
import { CLAUDE_DEFAULTS, readClaude } from "./plugin";

export const reader: HostReader = {
  read: readClaude,
  checks: claudeChecks,
  contextCost: claudeContextCost,
  importer: claudeImporter,
  catalogues: [CLAUDE_CATALOGUE],
  partPlaces: [...Object.values(CLAUDE_DEFAULTS), "SKILL.md"],
  partHooks: ({ file, frontmatter, unreadable }) =>
    unreadable || !frontmatter.hooks ? [] : findHooks({ file, path: ["hooks"], value: frontmatter.hooks }),
  serverHelper: ({ value }) => asText(value.headersHelper),
};
