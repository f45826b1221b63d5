import type { HostUpdates } from "../updates";

export const codexUpdates: HostUpdates = {
  commands: ({ marketplace }) => [["plugin", "marketplace", "upgrade", marketplace]],
  // In 0.177.3 an approval covers the whole plugin folder, so any new version voids it.
  approveHooksWith: "/hooks",
};
