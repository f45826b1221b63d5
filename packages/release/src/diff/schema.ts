import { isObject } from "@hostpack/core";
import { isSame } from "../record/hash";
import { listed, paired } from "./change";

type Schema = Record<string, unknown>;

const LOWER_BOUNDS = ["minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"];
const UPPER_BOUNDS = ["maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"];
/** We cannot tell whether a new value of these keywords accepts less input, so we assume that it does. */
const OPAQUE = ["pattern", "format", "multipleOf", "uniqueItems", "not", "allOf", "if", "then", "else", "contains"];

const asSchema = (value: unknown): Schema => (isObject(value) ? value : {});
const asList = (value: unknown): unknown[] | undefined => (Array.isArray(value) ? value : undefined);

function resolve(value: unknown, root: Schema): Schema {
  const { $ref, ...rest } = asSchema(value);
  if (typeof $ref !== "string" || !$ref.startsWith("#")) return asSchema(value);
  const steps = $ref.split("/").slice(1);
  const step = (node: unknown, key: string): unknown => Object(node)[key.replaceAll("~1", "/").replaceAll("~0", "~")];
  return { ...asSchema(steps.reduce(step, root)), ...rest };
}

/** A union's members, whether it is written with `anyOf`, `oneOf` or a list of types. */
function alternatives(schema: Schema): unknown[] | undefined {
  return asList(schema.anyOf ?? schema.oneOf) ?? asList(schema.type)?.map((type) => ({ ...schema, type }));
}

function valuesOf(schema: Schema): unknown[] | undefined {
  return "const" in schema ? [schema.const] : asList(schema.enum);
}

function scalarLosses(before: Schema, after: Schema): string[] {
  const [had, has] = [valuesOf(before), valuesOf(after)];
  const shown = (values: unknown[]): string => listed(values.map((value) => JSON.stringify(value)));
  const lost = has && had?.filter((value) => !has.some((other) => isSame(value, other)));
  const tighter = (key: string, sign: number): boolean =>
    typeof after[key] === "number" && !(typeof before[key] === "number" && sign * before[key] >= sign * after[key]);
  const keys = [
    ...LOWER_BOUNDS.filter((key) => tighter(key, 1)),
    ...UPPER_BOUNDS.filter((key) => tighter(key, -1)),
    ...OPAQUE.filter((key) => after[key] !== undefined && !isSame(before[key], after[key])),
  ];
  // A format comes with the pattern that checks it.
  const said = keys.filter((key) => key !== "pattern" || !keys.includes("format"));
  return [
    ...(has && !had ? [`now accepts only ${shown(has)}`] : []),
    ...(lost?.length ? [`no longer accepts ${shown(lost)}`] : []),
    ...said.map((key) => (isObject(after[key]) ? `has a new ${key}` : `now has ${key} ${JSON.stringify(after[key])}`)),
  ];
}

/** The ways in which `after` refuses, or ignores, a value that `before` took. Each is a clause that names its place. */
export function narrowings(beforeRoot: Schema, afterRoot: Schema, rootName = "the input"): string[] {
  const open = new Set<string>();

  function compare(old: unknown, now: unknown, at: string): string[] {
    if (old === false) return [];
    if (now === false) return [`${at || rootName} is no longer accepted`];
    // A recursive schema comes back to a pair that is being compared already.
    const pair = (asSchema(old).$ref ?? asSchema(now).$ref) ? JSON.stringify([old, now]) : undefined;
    if (pair && open.has(pair)) return [];
    if (pair) open.add(pair);
    const found = compareResolved(resolve(old, beforeRoot), resolve(now, afterRoot), at);
    if (pair) open.delete(pair);
    return found;
  }

  function compareResolved(before: Schema, after: Schema, at: string): string[] {
    const name = at || rootName;
    const [members, offers, values] = [alternatives(before), alternatives(after), asList(before.enum)];
    if (members) return members.flatMap((member) => compare(member, after, at));
    if (offers && values) return values.flatMap((value) => compare({ type: before.type, const: value }, after, at));
    if (offers) {
      const tries = offers.map((offer) => ({ offer, found: compare(before, offer, at) }));
      if (tries.some(({ found }) => !found.length)) return [];
      const alike = tries.filter(({ offer }) => resolve(offer, afterRoot).type === before.type);
      const [closest] = alike.sort((a, b) => a.found.length - b.found.length);
      return closest?.found ?? [`${name} no longer accepts ${before.type ?? "any value"}`];
    }
    if (after.type && after.type !== before.type && !(before.type === "integer" && after.type === "number"))
      return [`${name} no longer accepts ${before.type ?? "any value"}`];
    const own = scalarLosses(before, after).map((clause) => `${name} ${clause}`);
    return [...own, ...compareItems(before, after, at), ...compareProperties(before, after, at)];
  }

  function compareItems(before: Schema, after: Schema, at: string): string[] {
    const head = (schema: Schema): unknown[] => asList(schema.prefixItems) ?? asList(schema.items) ?? [];
    const rest = (schema: Schema): unknown => (asList(schema.items) ? schema.additionalItems : schema.items);
    const places = Array.from({ length: Math.max(head(before).length, head(after).length) }, (_, index) =>
      compare(head(before)[index] ?? rest(before), head(after)[index] ?? rest(after), `${at}[${index}]`),
    );
    return [...places.flat(), ...(rest(after) === undefined ? [] : compare(rest(before), rest(after), `${at}[]`))];
  }

  function compareProperties(before: Schema, after: Schema, at: string): string[] {
    const inside = (key: unknown): string => (at ? `${at}.${key}` : `${key}`);
    const required = (asList(after.required) ?? []).filter((key) => !asList(before.required)?.includes(key));
    const properties = paired(asSchema(before.properties), asSchema(after.properties)).flatMap(([key, old, now]) =>
      old === undefined ? [] : compare(old, now ?? false, inside(key)),
    );
    const others = (["additionalProperties", "propertyNames"] as const).flatMap((key) => {
      if (after[key] === undefined) return [];
      if (after[key] === false && before[key] !== false) return [`${at || rootName} now refuses other keys`];
      return compare(before[key] ?? (key === "propertyNames" ? { type: "string" } : {}), after[key], inside("*"));
    });
    return [...required.map((key) => `${inside(key)} is now required`), ...properties, ...others];
  }

  return [...new Set(compare(beforeRoot, afterRoot, ""))];
}

/** The fields that a reader of the old output could count on, and that are gone, optional or of another type. */
export function outputLosses(before: Schema, after: Schema, at = ""): string[] {
  if (before.type !== undefined && !isSame(before.type, after.type) && after.type !== "integer")
    return [`${at || "the output"} is no longer ${before.type}`];
  const fields = paired(asSchema(before.properties), asSchema(after.properties)).flatMap(([key, old, now]) => {
    const name = at ? `${at}.${key}` : key;
    if (old === undefined) return [];
    if (now === undefined) return [`${name} is gone`];
    if (asList(before.required)?.includes(key) && !asList(after.required)?.includes(key))
      return [`${name} may be absent`];
    return outputLosses(asSchema(old), asSchema(now), name);
  });
  return [...fields, ...(isObject(before.items) ? outputLosses(before.items, asSchema(after.items), `${at}[]`) : [])];
}
