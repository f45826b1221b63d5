import { resolve } from "node:path";
import { defineHook } from "hostpack";
import { whyProtected } from "../lib/paths";

export default defineHook({
  event: "PreToolUse",
  tools: ["read", "search"],
  // Codex reads and searches through the shell, where the commands hook sees it.
  hosts: ["claude", "copilot"],
  run({ tool, cwd }, context) {
    const given = tool.kind === "read" ? tool.paths : [tool.input.path, tool.input.paths].flat();
    const paths = given.filter((path) => typeof path === "string").map((path) => resolve(cwd, path));
    const reason = paths.map((path) => whyProtected(path, "read", context)).find(Boolean);
    if (reason) return { deny: `${reason} Ask the user for what you need from it.` };
  },
});
