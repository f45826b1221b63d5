import { defineHook } from "hostpack";
import { untested } from "../state";

export default defineHook({
  event: "PostToolUse",
  tools: ["edit"],
  async run({ tool }) {
    await untested.update((paths) => [...new Set([...paths, ...tool.paths])]);
  },
});
