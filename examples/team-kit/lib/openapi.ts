import { z } from "zod";

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** The part of OpenAPI that these tools need. */
export interface Operation {
  method: string;
  path: string;
  operationId: string;
  summary: string;
  parameters?: { name: string; in: string; required?: boolean; description?: string; schema: JsonSchema }[];
  requestBody?: { content: { "application/json": { schema: JsonSchema } } };
}

export type Input = Record<string, unknown>;

export function operationsOf({ paths }: { paths: Record<string, object> }): Operation[] {
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, method: method.toUpperCase(), path })),
  );
}

/** Each parameter under its own name, and the request's body as `body`. */
export function inputOf({ parameters = [], requestBody }: Operation): z.ZodType<Input, Input> {
  const fields = parameters.map(({ name, required, description, schema }) => {
    const field = z.fromJSONSchema({ description, ...schema });
    return [name, required ? field : field.optional()];
  });
  const body = requestBody && { body: z.fromJSONSchema(requestBody.content["application/json"].schema) };
  return z.object({ ...Object.fromEntries(fields), ...body });
}

/** The path and query that a call goes to. */
export function addressOf({ path, parameters = [] }: Operation, input: Input): string {
  const given = parameters.filter((parameter) => parameter.in === "query" && input[parameter.name] !== undefined);
  const query = new URLSearchParams(given.map(({ name }): [string, string] => [name, String(input[name])]));
  const filled = path.replace(/\{(\w+)\}/g, (_mark, name: string) => encodeURIComponent(String(input[name])));
  return given.length ? `${filled}?${query}` : filled;
}
