import type { OfferedPart } from "./driver/model";

/** What `hostpack eval` must know of a host in order to relay its requests to a real model and watch the choice. */
export interface SkillDetection {
  /** The headers that carry an API key. */
  authorize(key: string): Record<string, string>;
  /** The host's own headers that the provider needs. Nothing else is passed on. */
  passedHeaders?: RegExp;
  /** What follows the path of each request, starting with `?`. */
  query?: string;
  /** Found in a reply's event stream only when the model finished it. */
  finished: RegExp;
  /** The offered skills that the model has asked for so far, in order, going by the history in a request. */
  chosenSkills(body: unknown, offered: readonly OfferedPart[]): OfferedPart[];
}

/** The objects in an array of a request; none for anything else. */
export function objectsIn(value: unknown): Record<string, unknown>[] {
  return Array.isArray(value) ? value.map(Object) : [];
}

export function bearer(key: string): Record<string, string> {
  return { authorization: `Bearer ${key}` };
}
