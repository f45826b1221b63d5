import { defineTool } from "hostpack";
import { z } from "zod";

export default defineTool({
  description: "Returns a lab stamp and the clock.",
  input: z.object({ label: z.string().default("lab") }),
  effect: "read-only",
  run: ({ label }) => `${label} ok @ ${new Date().toISOString()}`,
});
