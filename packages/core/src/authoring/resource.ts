import type { ResourceContext } from "../context";
import type { MaybePromise, Scoped } from "./definitions";
import type { TextLike } from "./text";

/** `{name}` in a resource's URI, or `{+name}`, which may hold slashes. */
export const URI_VARIABLE = /\{(\+?\w+)\}/;

type VariablesOf<Uri extends string> = Uri extends `${string}{${infer Variable}}${infer Rest}`
  ? (Variable extends `+${infer Name}` ? Name : Variable) | VariablesOf<Rest>
  : never;

export interface ResourceDefinition<Uri extends string> extends Scoped {
  /** What it holds, and when to read it. */
  description: string;
  /** A name for people. */
  title?: string;
  /** With `{name}` in it, it is a template. `{+name}` may also hold slashes, and must be the last variable. */
  uri: Uri;
  mimeType?: string;
  /** Gives text or bytes, or `undefined` when there is no such resource. The values are decoded, and can be anything. */
  read(
    values: Record<string extends Uri ? string : VariablesOf<Uri>, string>,
    context: ResourceContext,
  ): MaybePromise<TextLike | Uint8Array | undefined>;
}

/** A resource's key among the loaders of the server's program. No tool's name has a slash. */
export function resourceKey(name: string): string {
  return `resources/${name}`;
}
