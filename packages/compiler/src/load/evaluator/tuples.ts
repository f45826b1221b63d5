import type { Json, JsonObject } from "@hostpack/core";

function portable(key: string, value: Json): Json {
  if (key === "$ref" && typeof value === "string")
    return value.replace(/\/items(?=\/\d)/g, "/prefixItems").replaceAll("/additionalItems", "/items/anyOf/0");
  const { additionalItems, ...schema } = Object(value) as JsonObject;
  // Zod 4 writes draft 2020-12, and zod-to-json-schema draft 7.
  const [places, rest] = Array.isArray(schema.items)
    ? [schema.items, additionalItems]
    : [schema.prefixItems, schema.items];
  if (schema.type !== "array" || !Array.isArray(places)) return value;
  if (!places.length) return rest ? { type: "array", items: rest } : { type: "array", maxItems: 0 };
  const items = { anyOf: rest ? [rest, ...places] : places };
  return { ...schema, prefixItems: places, items, ...(rest ? {} : { maxItems: places.length }) };
}

/**
 * Rewrites each tuple so that it is valid in both drafts of JSON Schema. The 1.x SDK's client reads every schema as
 * draft 7, where `items` applies to every position, so it would refuse a correct result. Draft 7's own form for tuples
 * is invalid in 2020-12.
 */
export function withPortableTuples(schema: JsonObject): JsonObject {
  return JSON.parse(JSON.stringify(schema), portable);
}
