import { definePlugin } from "hostpack";

export default definePlugin({
  name: "team-kit",
  description: "A team's house rules, guards, test gate, audit log and feature-flag tools.",
  use: ["../guardrails"],
});
