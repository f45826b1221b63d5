import { defineHook } from "hostpack";
import { parseShell } from "hostpack/shell";
import { followsRule, RULE } from "../../../shared/branches";

const CREATES = /^(switch (-[cC]|--create)|checkout -[bB])$/;

export default defineHook({
  event: "PreToolUse",
  tools: ["shell"],
  run({ tool }) {
    const names = parseShell(tool.command)
      .commands.filter(({ name }) => name === "git")
      .flatMap(({ args }) => args.filter((_arg, index) => CREATES.test(`${args[index - 2]} ${args[index - 1]}`)));
    const wrong = names.find((name) => !followsRule(name));
    if (wrong) return { deny: `${wrong} breaks the rule. ${RULE}` };
  },
});
