import { building } from "./building";

export type DefinitionKind =
  "plugin" | "marketplace" | "skill" | "agent" | "command" | "rule" | "hook" | "tool" | "resource" | "authorize";

function refuseAsString(): never {
  throw new Error("A part was put in a plain string, where it has no name. Write md`...` around that text.");
}

/** All that a `define*` function does when it runs; `hostpack` gives each its types. */
export function define<Definition extends object, Kind extends DefinitionKind>(
  kind: Kind,
  definition: Definition,
): Definition & { readonly kind: Kind } {
  const made = Object.assign(Object.create({ toString: refuseAsString }), definition, { kind });
  building.__hostpackDefine?.(made);
  return made;
}
