import type { PartKind } from "@hostpack/core";
import { isObject, PART_KINDS, type Reference } from "@hostpack/core";
import { toJsonSchema } from "./json-schema";
import { FUNCTION } from "./protocol";

/** Each part's definition, by identity. */
export type PartNames = ReadonlyMap<unknown, Pick<Reference, "to" | "name">>;

export class OptionFailure extends Error {
  constructor(
    readonly option: string,
    cause: unknown,
  ) {
    super(cause instanceof Error ? cause.message : String(cause));
  }
}

const MAX_DEPTH = 50;

function toData(value: unknown, names: PartNames, depth = 0): unknown {
  if (typeof value === "function") return FUNCTION;
  if (typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value))) return String(value);
  if (typeof value !== "object" || value === null) return value;
  if (depth > MAX_DEPTH) throw new Error("An option holds an object that contains itself.");
  if (Array.isArray(value)) return value.map((item) => toData(item, names, depth + 1));
  const name = names.get(value);
  if (name) return { kind: "reference", ...name };
  const { kind } = value as { kind?: string };
  if (PART_KINDS.includes(kind as PartKind) && Object.getPrototypeOf(value) !== Object.prototype) {
    throw new Error(
      `It names a ${kind} that is not the default export of a tool, skill, agent or command of this plugin.`,
    );
  }
  const entries = Object.entries(value).filter(([key]) => key !== "toString");
  return Object.fromEntries(entries.map(([key, item]) => [key, toData(item, names, depth + 1)]));
}

async function bodyByBox(body: unknown, names: PartNames, boxes: readonly string[]): Promise<unknown> {
  const entries: [string, unknown][] = [];
  for (const box of boxes)
    entries.push([box, toData(typeof body === "function" ? await body({ box }) : body, names) ?? null]);
  return Object.fromEntries(entries);
}

/** A module's default export as JSON: parts become references, schemas JSON Schema, and a body its text for each box. */
export async function definitionToData(
  definition: unknown,
  names: PartNames,
  dir: string,
  boxes: readonly string[],
): Promise<unknown> {
  if (!isObject(definition)) return definition === undefined ? undefined : {};
  const data: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(definition).filter(([, each]) => each !== undefined)) {
    if (key === "body") data[key] = await bodyByBox(value, names, boxes);
    else if (key === "input" || key === "output") {
      data[key] = await toJsonSchema(value, key, dir).catch((thrown: unknown) =>
        Promise.reject(new OptionFailure(key, thrown)),
      );
    } else data[key] = isObject(value) && "~standard" in value ? {} : toData(value, names);
  }
  return data;
}
