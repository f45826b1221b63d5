import { defineTool } from "hostpack";
import { z } from "zod";
import { note } from "../lib/schemas";
import { Notebook } from "../lib/store";

export default defineTool({
  description: "Finds notes that earlier sessions saved about this project. With no query it lists them.",
  input: z.object({
    query: z.string().default("").describe("Words to look for. Notes with more of them come first."),
    limit: z.number().int().min(1).max(100).default(20),
  }),
  output: z.object({ notes: z.array(note), found: z.number() }),
  effect: "read-only",
  openWorld: false,
  needs: ["projectDir"],
  run({ query, limit }, context) {
    const words = query.toLowerCase().split(/\s+/).filter(Boolean);
    const hits = ({ text }: { text: string }): number =>
      words.filter((word) => text.toLowerCase().includes(word)).length;
    const notes = new Notebook(context)
      .list()
      .filter((each) => words.length === 0 || hits(each) > 0)
      .sort((a, b) => hits(b) - hits(a));
    return { notes: notes.slice(0, limit), found: notes.length };
  },
});
