import { error, isObject, type Json, type JsonObject, type Tool } from "@hostpack/core";
import * as z from "zod/mini";
import { checkedOptions, commonFields, type Loading, originOf } from "../load/loading";
import { aFunction, flag, hostOptions, object, perHostSet, text } from "../load/option-schemas";
import { findPrograms } from "./find-programs";
import type { PartLoader, PartSource } from "./part-kind";

const toolOptions = perHostSet((hosts) =>
  z.strictObject({
    ...hostOptions(hosts, "tool"),
    description: text,
    title: z.optional(text),
    input: z.optional(object),
    output: z.optional(object),
    effect: z.enum(["read-only", "write", "destructive"]),
    openWorld: flag,
    idempotent: flag,
    needs: z.optional(z.array(z.literal("projectDir"))),
    run: aFunction,
  }),
);

/** The schema with `type: "object"` at its root, as MCP demands; nothing when it allows anything else. */
function asObjectSchema(schema: JsonObject, root: JsonObject = schema, depth = 0): JsonObject | undefined {
  if (schema.type === "object") return schema;
  const target =
    typeof schema.$ref === "string" &&
    schema.$ref
      .split("/")
      .slice(1)
      .reduce((parent: unknown, key) => Object(parent)[key], root);
  const branches = isObject(target) ? [target] : (schema.anyOf ?? schema.oneOf ?? schema.allOf);
  const isObjectBranch = (branch: unknown): boolean =>
    isObject(branch) && depth < 8 && !!asObjectSchema(branch as JsonObject, root, depth + 1);
  return Array.isArray(branches) && branches.length && branches.every(isObjectBranch)
    ? { type: "object", ...schema }
    : undefined;
}

/** Older MCP versions take only an object as structured output. `result` is absent when the tool returns `undefined`. */
function wrapped(schema: JsonObject): JsonObject {
  const repoint = (key: string, value: Json): Json =>
    key === "$ref" && typeof value === "string" ? value.replace(/^#/, "#/properties/result") : value;
  return { type: "object", properties: { result: JSON.parse(JSON.stringify(schema), repoint) } };
}

function loadTool(loading: Loading, source: PartSource): Tool | undefined {
  const file = source.code as string;
  const origin = originOf(loading, file);
  const options = checkedOptions(loading, file, "tool", toolOptions(loading.hosts));
  if (!options) return undefined;

  const inputSchema = options.input ? asObjectSchema(options.input as JsonObject) : { type: "object", properties: {} };
  if (!inputSchema) {
    const message = "A tool's input must be an object, or a union of objects.";
    loading.diagnostics.push(
      error("schema-invalid", message, "Wrap it: z.object({ value: ... }).", { file, line: origin.lineOf(["input"]) }),
    );
    return undefined;
  }
  const output = options.output as JsonObject | undefined;
  const objectOutput = output && asObjectSchema(output);
  const { description, title, effect, openWorld = true, idempotent, needs = [] } = options;
  return {
    kind: "tool",
    ...commonFields(loading, source, options),
    ...{ description, title, effect, openWorld, idempotent, needs, inputSchema },
    outputSchema: objectOutput ?? (output && wrapped(output)),
    outputWrapped: !!output && !objectOutput,
  };
}

export const tools: PartLoader<"tool"> = { folder: "tools", find: findPrograms, hasAsciiName: true, load: loadTool };
