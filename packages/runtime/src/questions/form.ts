import { isObject, type JsonObject, type Payload } from "@hostpack/core";

/** MCP's forms take these keywords and no others. The rest of a schema is checked when the answer comes. */
const KEYWORDS = /^(title|description|default|enum|enumNames|(min|max)(Length|imum|Items))$/;
const FORMATS: readonly unknown[] = ["email", "uri", "date", "date-time"];

/** A union of strings, as a form's list of choices. */
function choicesOf({ anyOf, oneOf = anyOf }: Payload): Payload[] | undefined {
  if (!Array.isArray(oneOf) || !oneOf.every((each) => typeof each?.const === "string")) return undefined;
  return oneOf.map((each) => ({ const: each.const, title: each.title ?? each.const }));
}

function isTextEnum(schema: Payload): boolean {
  return Array.isArray(schema.enum) && schema.enum.every((each) => typeof each === "string");
}

function shapeOf(field: Payload): Payload | undefined {
  const { type, format } = field;
  const oneOf = choicesOf(field);
  if (oneOf) return { type: "string", oneOf };
  if (field.enum) return isTextEnum(field) ? { type: "string" } : undefined;
  if (type === "string") return { type, ...(FORMATS.includes(format) && { format }) };
  if (type === "number" || type === "integer" || type === "boolean") return { type };
  if (type !== "array" || !isObject(field.items)) return undefined;
  const anyOf = choicesOf(field.items);
  if (anyOf) return { type, items: { anyOf } };
  return isTextEnum(field.items) ? { type, items: { type: "string", enum: field.items.enum } } : undefined;
}

/** The `requestedSchema` for a Standard Schema. Throws on one that no form can show. */
export function formOf(schema: unknown): JsonObject {
  const converter = Object(schema)["~standard"]?.jsonSchema;
  if (!converter) {
    throw new Error(
      "ask() needs a schema that can give JSON Schema. Wrap one of zod/mini in z.toJSONSchema(), and one of Valibot in toStandardJsonSchema()",
    );
  }
  const { properties = {}, required } = converter.input({ target: "draft-2020-12" });
  const fields = Object.entries<Payload>(properties).map(([name, field]) => {
    const shape = shapeOf(field);
    if (!shape) throw new Error(`the field ${name} in ask() is not text, a number, a boolean or a choice of strings`);
    // Zod gives every integer the limits of JavaScript's, which a form would show.
    const kept = Object.entries(field).filter(
      ([key, value]) => KEYWORDS.test(key) && Math.abs(value as number) !== Number.MAX_SAFE_INTEGER,
    );
    return [name, { ...shape, ...Object.fromEntries(kept) }];
  });
  // A host may accept a form with no fields without showing it to anybody.
  if (!fields.length) throw new Error("ask() needs an object with at least one field. For yes or no, use confirm()");
  return { type: "object", properties: Object.fromEntries(fields), ...(required && { required }) };
}
