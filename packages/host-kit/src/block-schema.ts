import type { Schema } from "@hostpack/core";
import * as z from "zod/mini";

/** The allowed values of one option in a host's block. Make it with `option`. */
export type OptionSchema = Schema;

/** The public type hides the library, so that an adapter need not install it. */
const zodOf = (schema: OptionSchema): z.ZodMiniType => schema as z.ZodMiniType;

const text: OptionSchema = z.string();
const texts: OptionSchema = z.array(zodOf(text));

/**
 * Describes the options of a host's block.
 * @example blocks: { agent: option.block({ model: option.text, tools: option.texts }) }
 */
export const option = {
  text,
  texts,
  flag: z.boolean() as OptionSchema,
  number: z.number() as OptionSchema,
  wholeNumber: z.int() as OptionSchema,
  /** One name, or a list of names. */
  names: z.union([zodOf(text), zodOf(texts)]) as OptionSchema,
  /** Any JSON object. */
  object: z.record(z.string(), z.unknown()) as OptionSchema,
  oneOf: (...values: string[]): OptionSchema => z.enum(values),
  /** `rule` tells the author what is allowed: a clause. */
  matching: (pattern: RegExp, rule: string): OptionSchema => z.string().check(z.regex(pattern, rule)),
  either: (...schemas: OptionSchema[]): OptionSchema => z.union(schemas.map(zodOf)),
  listOf: (item: OptionSchema): OptionSchema => z.array(zodOf(item)),
  mapOf: (value: OptionSchema): OptionSchema => z.record(z.string(), zodOf(value)),
  /** An object with only these keys. Naming its type makes TypeScript insist that both have the same keys. */
  block<Block>(shape: Record<keyof Block, OptionSchema>, required: readonly (keyof Block)[] = []): OptionSchema {
    const entries = Object.entries<OptionSchema>(shape).map(([key, schema]) => [
      key,
      required.includes(key as keyof Block) ? zodOf(schema) : z.optional(zodOf(schema)),
    ]);
    return z.strictObject(Object.fromEntries(entries));
  },
};

export function fitsSchema(schema: OptionSchema | undefined, value: unknown): boolean {
  return !!schema && z.safeParse(zodOf(schema), value).success;
}
