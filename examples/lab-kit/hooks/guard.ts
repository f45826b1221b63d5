import { defineHook } from "hostpack";

export default defineHook({
  event: "PreToolUse",
  tools: ["shell", "edit"],
  run({ tool }) {
    if (tool.kind === "shell" && tool.command.includes("--force")) return { deny: "No forced commands." };
    if (tool.kind === "edit" && tool.paths.some((path) => path.endsWith(".env"))) return { deny: "Leave .env alone." };
  },
});
