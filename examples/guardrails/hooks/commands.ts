import { defineHook } from "hostpack";
import { judgeScript } from "../lib/judge";

export default defineHook({
  event: "PreToolUse",
  tools: ["shell"],
  run({ tool, cwd }, context) {
    const findings = judgeScript(tool.command, cwd, context);
    const denial = findings.find(({ isCertain }) => isCertain);
    if (denial) return { deny: `${denial.reason} Do not look for another way; tell the user.` };
    if (findings[0]) return { ask: findings[0].reason };
  },
});
