import { defineHook } from "hostpack";

const SECRETS: Record<string, RegExp> = {
  "an AWS access key": /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/g,
  "a GitHub token": /\b(?:gh[pousr]_[A-Za-z\d]{36}|github_pat_\w{60})\w*/g,
  "a Slack token": /\bxox[abprs]-[\w-]{20,}/g,
  "a Stripe key": /\b[rs]k_live_\w{20,}/g,
  "a private key": /-{5}BEGIN [A-Z ]*PRIVATE KEY-{5}/g,
};

export default defineHook({
  event: "PreToolUse",
  tools: ["edit"],
  run({ tool }) {
    for (const { path, added, removed } of tool.changes) {
      // A secret that the edit only keeps in place is not this edit's doing.
      const isAdded = (pattern: RegExp): boolean => !!added.match(pattern)?.some((found) => !removed.includes(found));
      const [kind] = Object.entries(SECRETS).find(([, pattern]) => isAdded(pattern)) ?? [];
      if (kind) return { deny: `This would put ${kind} into ${path}. Read it from the environment instead.` };
    }
  },
});
