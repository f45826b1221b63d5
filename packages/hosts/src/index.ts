import type { BoxName, HostName } from "@hostpack/core";
import { agentPluginsBox } from "./agent-plugins/box";
import type { Box } from "./box";
import { claudeBox } from "./claude/box";
import { claude } from "./claude/host";
import { codexBox } from "./codex/box";
import { codex } from "./codex/host";
import { copilot } from "./copilot/host";
import type { Host } from "./host";

export const HOSTS: Record<HostName, Host> = { claude, codex, copilot };
export const BOXES: Record<BoxName, Box> = { claude: claudeBox, codex: codexBox, "agent-plugins": agentPluginsBox };

export * from "./box";
export * from "./hook-support";
export * from "./host";
export { packBox } from "./packing/packing";
export { referenceProblem } from "./packing/references";
export { toolListing } from "./packing/tools";
