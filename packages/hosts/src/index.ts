import type { BoxName } from "@hostpack/core";
import type { HostAdapter } from "@hostpack/host-kit";
import claude from "./claude/index";
import codex from "./codex/index";
import copilot from "./copilot/index";
import cursor from "./cursor/index";
import gemini from "./gemini/index";
import mcpb from "./mcpb/index";
import opencode from "./opencode/index";
import pi from "./pi/index";

export type * from "./default-types";

/** What a config with no `boxes` builds for. This list stays as it is, so that no existing build changes. */
export const DEFAULT_ADAPTERS: readonly HostAdapter[] = [claude, codex, copilot];

/** Every adapter that comes with hostpack. A new built-in host is added here. */
export const BUILT_IN_ADAPTERS: readonly HostAdapter[] = [...DEFAULT_ADAPTERS, opencode, cursor, gemini, pi];

/** Those, and the adapters of programs that take only a plugin's server, which lists and tables of hosts leave out. */
export const SHIPPED_ADAPTERS: readonly HostAdapter[] = [...BUILT_IN_ADAPTERS, mcpb];

/** The layout of `dist/remote/`, since any host may read that folder. */
export const REMOTE_BOX: BoxName = "agent-plugins";
