import type { Schema, SchemaOutput } from "./authoring/definitions";
import type { TextLike } from "./authoring/text";

/** A schema that can give its JSON Schema while a tool runs, as those of Zod 4.2 and ArkType do. */
export type FormSchema = Schema & { readonly "~standard": { readonly jsonSchema: unknown } };

/** How a tool asks its user. Each throws if the call ends first. */
export interface Questions {
  /**
   * Asks for a yes or no. `"unavailable"` means that nobody can be asked, or that the question was closed unanswered.
   * @example if ((await confirm(`Delete ${name}?`)) !== "yes") throw new ToolError("The user did not confirm.");
   */
  confirm(question: TextLike): Promise<"yes" | "no" | "unavailable">;
  /**
   * Shows a form, from an object of strings, numbers, booleans and choices. `undefined` without an answer.
   * @example const answer = await ask("Which branch?", z.object({ branch: z.string() }));
   */
  ask<Form extends FormSchema>(question: TextLike, schema: Form): Promise<SchemaOutput<Form> | undefined>;
}
