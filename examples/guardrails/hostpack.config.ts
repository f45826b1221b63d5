import { definePlugin } from "hostpack";

export default definePlugin({
  name: "guardrails",
  description: "Keeps an agent away from secrets and destructive commands.",
});
