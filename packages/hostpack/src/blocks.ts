import type { ClaudeBlocks } from "@hostpack/hosts/claude/block-types";
import type { CodexBlocks } from "@hostpack/hosts/codex/block-types";
import type { CopilotBlocks } from "@hostpack/hosts/copilot/block-types";

type BlockOf<Table, Kind> = Kind extends keyof Table ? Table[Kind] : Record<string, never>;

/** What only one host has, for one kind of definition. */
export interface Blocks<Kind extends string> {
  /** Options that only Claude Code has. */
  claude?: BlockOf<ClaudeBlocks, Kind>;
  /** Options that only Codex has. */
  codex?: BlockOf<CodexBlocks, Kind>;
  /** Options that only Copilot CLI has. */
  copilot?: BlockOf<CopilotBlocks, Kind>;
}
