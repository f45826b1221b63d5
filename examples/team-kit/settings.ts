import { defineSettings } from "hostpack";

export const settings = defineSettings({
  formatCommand: {
    type: "string",
    description: "A command, such as npx prettier --write, that is given each file that the agent edits.",
  },
  testCommand: {
    type: "string",
    description: "A command, such as npm test, that must pass before the agent ends a turn in which it edited files.",
  },
  flagsUrl: { type: "string", description: "The address of the feature-flag service.", required: true },
  flagsToken: { type: "string", description: "Your token for that service.", secret: true, required: true },
});
