import { defineTool, ToolError } from "hostpack";
import { z } from "zod";
import { Notebook } from "../lib/store";

export default defineTool({
  description: "Deletes a note that is wrong or no longer true.",
  input: z.object({ id: z.string().describe("The note's id.") }),
  effect: "destructive",
  openWorld: false,
  needs: ["projectDir"],
  run({ id }, context) {
    const note = new Notebook(context).remove(id);
    if (!note) throw new ToolError(`No note has the id ${id}. Recall the notes to see their ids.`);
    return `Forgotten: ${note.text}`;
  },
});
