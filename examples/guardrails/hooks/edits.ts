import { defineHook } from "hostpack";
import { whyProtected } from "../lib/paths";

export default defineHook({
  event: "PreToolUse",
  tools: ["edit"],
  run({ tool }, context) {
    const reason = tool.paths.map((path) => whyProtected(path, "write", context)).find(Boolean);
    if (reason) return { deny: `${reason} Ask the user to make this change.` };
  },
});
