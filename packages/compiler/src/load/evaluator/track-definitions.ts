import { building } from "@hostpack/core";
import type { Report } from "./protocol";

/** Enumerable, so that a copy such as `{ ...hook }` still counts as that definition. */
const NUMBER = Symbol("definition");
const NOT_PARTS: readonly string[] = ["plugin", "marketplace", "authorize"];

/** Notes each `define` call from now on. The result tells which definitions are not among those that it is given. */
export function trackDefinitions(): (used: Iterable<unknown>) => Report[] {
  const made: { kind: string; place: Error }[] = [];
  building.__hostpackDefine = (definition): void => {
    Object.assign(definition, { [NUMBER]: made.push({ kind: definition.kind, place: new Error() }) - 1 });
  };
  return (used) => {
    const numbers = new Set([...used].map((definition) => Object(definition)[NUMBER]));
    return made
      .filter(({ kind }, number) => !numbers.has(number) && !NOT_PARTS.includes(kind))
      .map(({ kind, place }) => ({ type: "unused", kind, stack: String(place.stack) }));
  };
}
