import { defineHook } from "hostpack";
import { rememberFiles } from "../lib/changes";
import { settings } from "../settings";

export default defineHook({
  event: "UserPromptSubmit",
  run({ sessionId }, context) {
    if (settings.checkCommand) rememberFiles(sessionId, context);
  },
});
