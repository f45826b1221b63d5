import type { HostName, HostRegistry } from "@hostpack/core";
import type { ClaudeBlocks } from "./claude/block-types";
import type { CodexBlocks } from "./codex/block-types";
import type { CopilotBlocks } from "./copilot/block-types";

export type { ClaudeEvent, ClaudeEventFields, ClaudeEventName, ClaudeResult } from "./claude/events";
export type { ClaudeBlocks };

/** The default hosts need no import, so their blocks are listed here. Any other host's are in its `HostRegistry` entry. */
interface DefaultBlocks {
  claude: ClaudeBlocks;
  codex: CodexBlocks;
  copilot: CopilotBlocks;
}

type BlocksOf<Host extends HostName> = Host extends keyof DefaultBlocks
  ? DefaultBlocks[Host]
  : HostRegistry[Host] extends { blocks: infer Table }
    ? Table
    : unknown;

/** The options that only one host has, for one kind of definition. */
export type Blocks<Kind extends string> = {
  [Host in HostName]?: Kind extends keyof BlocksOf<Host> ? BlocksOf<Host>[Kind] : Record<string, never>;
};
