import type { HostReader } from "@hostpack/host-kit/read";
import { CLAUDE_CATALOGUE } from "../../claude/box";
import { CURSOR_CATALOGUE } from "../layout";
import { cursorChecks } from "./checks";
import { cursorContextCost } from "./context-cost";
import { cursorImporter } from "./import";
import { readCursor } from "./plugin";

export const reader: HostReader = {
  read: readCursor,
  importer: cursorImporter,
  checks: cursorChecks,
  contextCost: cursorContextCost,
  catalogues: [CURSOR_CATALOGUE, CLAUDE_CATALOGUE],
};
