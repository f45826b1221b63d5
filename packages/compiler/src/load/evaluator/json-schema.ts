import { createRequire } from "node:module";
import path from "node:path";
import { isObject, type JsonObject } from "@hostpack/core";
import { withPortableTuples } from "./tuples";

type Side = "input" | "output";
type ValibotStep = { valibotAction: { kind: string; type: string }; jsonSchema: object };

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

/** Valibot's steps that change a value and keep its type. */
const KEEPS_TYPE = /^(trim.*|to_(lower|upper|min|max)_.*|normalize|brand|flavor|readonly|(sort|filter)_items)$/;

/** The converter is the author's own, and runs only here, so that no box carries it. */
function fromValibot(schema: unknown, side: Side, dir: string): unknown {
  const require = createRequire(path.join(dir, "package.json"));
  const converter = "@valibot/to-json-schema";
  try {
    require.resolve(converter);
  } catch {
    throw new Error(`Valibot needs ${converter} for that. Add it to the project's devDependencies`);
  }
  return require(converter).toJsonSchema(schema, {
    target: "draft-2020-12",
    typeMode: side,
    // A check that JSON Schema has no word for is still made when the tool is called.
    overrideAction: ({ valibotAction: { kind, type }, jsonSchema }: ValibotStep) =>
      side === "input" || kind !== "transformation" || KEEPS_TYPE.test(type) ? jsonSchema : undefined,
  });
}

async function convert(schema: unknown, side: Side, dir: string): Promise<unknown> {
  const { "~standard": standard, _zod: zod4, _def: zod3 } = Object(schema);
  if (typeof standard?.validate !== "function")
    throw new Error("It is not a schema of Zod 3.24 or later, or of another library that follows Standard Schema");
  if (standard.jsonSchema) return standard.jsonSchema[side]({ target: "draft-2020-12" });
  // Only the author's own copy of Zod knows the descriptions on their schemas.
  if (zod4) return createRequire(path.join(dir, "package.json"))("zod/v4/core").toJSONSchema(schema, { io: side });
  if (zod3) return fromZod3(schema, side);
  if (standard.vendor === "valibot") return fromValibot(schema, side, dir);
  throw new Error(`Its library, ${standard.vendor}, gives no JSON Schema: it lacks ~standard.jsonSchema`);
}

/** The JSON Schema of a tool's `input` or `output`. Throws rather than give an empty one. */
export async function toJsonSchema(schema: unknown, side: Side, dir: string): Promise<JsonObject> {
  const converted = await convert(schema, side, dir);
  if (!isObject(converted)) throw new Error("It gave no JSON Schema");
  // MCP assumes draft 2020-12, and the 1.x SDK's validator refuses a schema that says so.
  const { $schema: _draft, ...rest } = converted;
  // An author who wants `$schema` there can add it with .meta().
  const declared = side === "input" && Object(schema)._zod ? Object(schema).meta?.()?.$schema : undefined;
  return withPortableTuples({ $schema: declared, ...rest } as JsonObject);
}
