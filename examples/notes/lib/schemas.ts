import { z } from "zod";

export const note = z.object({ id: z.string(), text: z.string(), pinned: z.boolean(), saved: z.string() });
