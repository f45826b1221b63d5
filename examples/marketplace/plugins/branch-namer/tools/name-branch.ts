import { defineTool } from "hostpack";
import { z } from "zod";
import { branchName, KINDS } from "../../../shared/branches";

export default defineTool({
  description: "Gives the branch name for a piece of work.",
  input: z.object({ kind: z.enum(KINDS), title: z.string().describe("The work, in a few words") }),
  effect: "read-only",
  openWorld: false,
  run: ({ kind, title }) => branchName(kind, title),
});
