import { defineMarketplace } from "hostpack";

export default defineMarketplace({
  name: "branch-tools",
  owner: "The hostpack authors",
  description: "Plugins that keep a team's git branches in order.",
  plugins: ["plugins/*"],
});
