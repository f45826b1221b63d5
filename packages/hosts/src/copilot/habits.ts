import type { HostHabits } from "../found/habits";

const RENAMED = new Map([
  ["userPromptSubmitted", "UserPromptSubmit"],
  ["agentStop", "Stop"],
]);

/** Copilot CLI 1.0.102, which takes each event under a camelCase name too. */
export const copilotHabits: HostHabits = {
  eventName: (written) => RENAMED.get(written) ?? written.charAt(0).toUpperCase() + written.slice(1),
  ownEventSees: { UserPromptTransformed: "every prompt", PreMcpToolCall: "the input of every MCP tool call" },
  readsHookFilter: false,
  serverInheritsEnvironment: true,
};
