import { definePlugin } from "hostpack";

export default definePlugin({
  name: "branch-guard",
  description: "Denies new git branches whose names break the team's rule.",
});
