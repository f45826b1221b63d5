import { defineHook } from "hostpack";
import { whyProtected } from "../lib/paths";
import { whySearchIsProtected } from "../lib/searches";

export default defineHook({
  event: "PreToolUse",
  tools: ["read", "search"],
  // Codex reads and searches through the shell, where the commands hook sees it.
  hosts: ["claude", "copilot"],
  run({ tool }, context) {
    const reasons = tool.paths.map((path) =>
      tool.kind === "read" ? whyProtected(path, "read", context) : whySearchIsProtected(path, tool.glob, context),
    );
    const reason = reasons.find(Boolean);
    if (reason) return { deny: `${reason} Ask the user for what you need from it.` };
  },
});
