import { defineHook } from "hostpack";
import { followsRule, RULE } from "../../../shared/branches";

const NEW_BRANCH = /\bgit\s+(?:switch\s+(?:-[cC]|--create)|checkout\s+-[bB])\s+["']?([^\s"';&|]+)/g;

export default defineHook({
  event: "PreToolUse",
  tools: ["shell"],
  run({ tool }) {
    const names = [...tool.command.matchAll(NEW_BRANCH)].map(([, name = ""]) => name);
    const wrong = names.find((name) => !followsRule(name));
    if (wrong) return { deny: `${wrong} breaks the rule. ${RULE}` };
  },
});
