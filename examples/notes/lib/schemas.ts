import { z } from "zod";

// Copilot CLI does not tell a tool the project's folder, so the session's first note does.
export const project = z
  .string()
  .optional()
  .describe("The absolute path of the project, as given at the start of the session.");

export const note = z.object({ id: z.string(), text: z.string(), pinned: z.boolean(), saved: z.string() });
