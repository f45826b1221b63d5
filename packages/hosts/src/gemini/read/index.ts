import type { HostReader } from "@hostpack/host-kit/read";
import { geminiChecks } from "./checks";
import { geminiContextCost } from "./context-cost";
import { geminiImporter } from "./import";
import { readGemini } from "./plugin";

export const reader: HostReader = {
  read: readGemini,
  checks: geminiChecks,
  contextCost: geminiContextCost,
  importer: geminiImporter,
  // Many plugins carry its manifest beside another host's, and then hooks/ and agents/ are in that host's format.
  claimsManifest: () => false,
};
