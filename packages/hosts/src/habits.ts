import type { HostName } from "@hostpack/core";
import { claudeHabits } from "./claude/habits";
import { codexHabits } from "./codex/habits";
import { copilotHabits } from "./copilot/habits";
import type { HostHabits } from "./found/habits";

export const HABITS: Record<HostName, HostHabits> = {
  claude: claudeHabits,
  codex: codexHabits,
  copilot: copilotHabits,
};
