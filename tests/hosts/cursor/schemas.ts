// What Cursor's published schemas allow, as of August 2026, for the keys that hostpack writes. Both are closed.
import * as z from "zod";

const name = z.string().regex(/^[a-z\d]([a-z\d.-]*[a-z\d])?$/);
const person = z.strictObject({ name: z.string().min(1), email: z.email().optional() });

export const manifestSchema = z
  .strictObject({
    ...{ name, author: person, homepage: z.url(), repository: z.url(), keywords: z.array(z.string()) },
    ...{ displayName: z.string(), description: z.string(), version: z.string(), license: z.string(), logo: z.string() },
    variables: z.object({ type: z.literal("object"), properties: z.object({}), required: z.array(z.string()) }),
  })
  .partial()
  .required({ name: true });

export const catalogueSchema = z.strictObject({
  name: z.string().min(1),
  owner: person.optional(),
  metadata: z.object({ description: z.string().optional() }).optional(),
  plugins: z.array(z.strictObject({ name, source: z.string().min(1), description: z.string().optional() })),
});
