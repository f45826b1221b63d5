import { defineTool, ToolError } from "hostpack";
import { z } from "zod";
import { note } from "../lib/schemas";
import { idOf, Notebook } from "../lib/store";
import { settings } from "../settings";

export default defineTool({
  description:
    "Saves a note for later sessions in this project: a decision, a trap, or a command that works. " +
    "One fact a note, and never a secret.",
  input: z.object({
    text: z.string().trim().min(1).max(500).describe("The fact, in 500 characters at most."),
    pinned: z.boolean().default(false).describe("Show it first at the start of every session."),
  }),
  output: note,
  effect: "write",
  openWorld: false,
  needs: ["projectDir"],
  idempotent: true,
  run({ text, pinned }, context) {
    const notebook = new Notebook(context);
    const others = notebook.list().filter(({ id }) => id !== idOf(text));
    if (others.length >= settings.maxNotes)
      throw new ToolError(`This project has ${others.length} notes, and no room for more. Forget a stale one first.`);
    return notebook.save(text, pinned);
  },
});
