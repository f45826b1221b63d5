import type { HostHabits } from "../found/habits";

/** Codex 0.177.3. */
export const codexHabits: HostHabits = {
  eventName: (written) => written,
  ownEventSees: { PostModelRequest: "each request's status and token use" },
  hookCondition: "Codex skips hooks until the user approves them, and asks again after each update.",
  readsHookFilter: false,
  serverInheritsEnvironment: false,
  commandStandIn: "it becomes a skill when the plugin is installed",
};
