import { defineSettings } from "hostpack";

export const settings = defineSettings({
  maxNotes: { type: "number", description: "The most notes that one project may have.", default: 200, min: 1 },
  notesAtStart: {
    type: "number",
    description: "How many notes the agent is shown when a session starts: pinned ones first, then the newest.",
    default: 10,
    min: 0,
  },
});
