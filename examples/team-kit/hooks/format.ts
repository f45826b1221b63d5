import { defineHook } from "hostpack";
import { failureOf } from "../lib/run";
import { settings } from "../settings";

export default defineHook({
  event: "PostToolUse",
  tools: ["edit"],
  timeout: 120,
  run({ tool }, { projectDir }) {
    const command = settings.formatCommand;
    if (!command) return;
    const files = new Set(tool.changes.filter(({ op }) => op !== "delete").map(({ path }) => path));
    const failures = [...files].flatMap((file) => failureOf(command, { cwd: projectDir, seconds: 20, file }) ?? []);
    if (failures[0]) return { context: `The formatter failed, which often means a syntax error:\n${failures[0]}` };
  },
});
