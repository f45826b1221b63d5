import type { HostUpdates } from "../updates";

export const copilotUpdates: HostUpdates = {
  commands: ({ marketplace, plugin }) => [
    ["plugin", "marketplace", "update", marketplace],
    ["plugin", "update", `${plugin}@${marketplace}`],
  ],
};
