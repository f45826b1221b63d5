import { createRequire } from "node:module";
import path from "node:path";
import { isObject, type JsonObject } from "@hostpack/core";
import { withPortableTuples } from "./tuples";

type Side = "input" | "output";

/** The Zod 3 types that no JSON value satisfies. zod-to-json-schema would describe them as if one did. */
const NOT_JSON = /^Zod(Date|BigInt|Map|Set|Symbol|Function|Promise|Undefined|Void|NaN)$/;

async function fromZod3(schema: unknown, side: Side): Promise<unknown> {
  const { zodToJsonSchema, ignoreOverride } = await import("zod-to-json-schema");
  return zodToJsonSchema(schema as never, {
    pipeStrategy: side,
    effectStrategy: side === "input" ? "input" : "any",
    // Zod strips unknown keys and does not refuse them.
    removeAdditionalStrategy: "strict",
    override(definition) {
      const { typeName = "", coerce } = definition as { typeName?: string; coerce?: boolean };
      const type = NOT_JSON.exec(typeName)?.[1];
      if (type && !(coerce && side === "input")) throw new Error(`${type} cannot be represented in JSON Schema`);
      return ignoreOverride;
    },
  });
}

async function convert(schema: unknown, side: Side, dir: string): Promise<unknown> {
  const { "~standard": standard, _zod: zod4, _def: zod3 } = Object(schema);
  if (typeof standard?.validate !== "function") throw new Error("It is not a schema of Zod 4, or of Zod 3.24 or later");
  if (standard.jsonSchema) return standard.jsonSchema[side]({ target: "draft-2020-12" });
  // Only the author's own copy of Zod knows the descriptions on their schemas.
  if (zod4) return createRequire(path.join(dir, "package.json"))("zod/v4/core").toJSONSchema(schema, { io: side });
  if (zod3) return fromZod3(schema, side);
  throw new Error("Its library cannot describe it as JSON Schema");
}

/** The JSON Schema of a tool's `input` or `output`. Throws rather than give an empty one. */
export async function toJsonSchema(schema: unknown, side: Side, dir: string): Promise<JsonObject> {
  const converted = await convert(schema, side, dir);
  if (!isObject(converted)) throw new Error("It gave no JSON Schema");
  // MCP assumes draft 2020-12, and the 1.x SDK's validator refuses a schema that says so.
  const { $schema: _draft, ...rest } = converted;
  // An author who wants `$schema` there can add it with .meta().
  const declared = side === "input" ? Object(schema).meta?.()?.$schema : undefined;
  return withPortableTuples({ $schema: declared, ...rest } as JsonObject);
}
