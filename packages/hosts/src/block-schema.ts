import * as z from "zod/mini";

/** The schema of a host's block. Naming its type makes the compiler insist that both have the same keys. */
export function blockSchema<Block>(shape: Record<keyof Block, z.ZodMiniType>): z.ZodMiniObject {
  return z.partial(z.strictObject(shape as Record<string, z.ZodMiniType>));
}

export const text: z.ZodMiniString<string> = z.string();
export const flag: z.ZodMiniBoolean<boolean> = z.boolean();
export const number: z.ZodMiniNumber<number> = z.number();
export const texts: z.ZodMiniType<string[]> = z.array(text);
export const names: z.ZodMiniType<string | string[]> = z.union([text, texts]);
export const object: z.ZodMiniType<Record<string, unknown>> = z.record(text, z.unknown());
