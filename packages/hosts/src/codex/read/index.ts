import type { HostReader } from "@hostpack/host-kit/read";
import { CLAUDE_CATALOGUE } from "../../claude/box";
import { CODEX_CATALOGUE } from "../box";
import { codexChecks } from "./check/index";
import { codexContextCost } from "./context-cost";
import { codexImporter } from "./import";
import { readCodex } from "./plugin";

export const reader: HostReader = {
  read: readCodex,
  checks: codexChecks,
  contextCost: codexContextCost,
  importer: codexImporter,
  catalogues: [CODEX_CATALOGUE, CLAUDE_CATALOGUE],
};
