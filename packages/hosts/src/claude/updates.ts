import type { HostUpdates } from "../updates";

export const claudeUpdates: HostUpdates = {
  commands: ({ marketplace, plugin }) => [
    ["plugin", "marketplace", "update", marketplace],
    ["plugin", "update", `${plugin}@${marketplace}`],
  ],
};
