import { isAbsolute, resolve } from "node:path";
import { UNKNOWN, withUnknown } from "./reading";
import type { ShellStart, ShellWord } from "./types";

/**
 * What is known at one point of a line. It is a best effort, since a sourced file or a trap can change anything, and so
 * `certain` never rests on it.
 */
export interface Scope {
  readonly variables: ReadonlyMap<string, string>;
  /** The variables that a new shell gets too. */
  readonly inherited: ReadonlyMap<string, string>;
  /** `$1` and on. */
  readonly args?: readonly string[];
  readonly folders: readonly string[];
}

export const DEFAULT_IFS = " \t\n";
const MAX_VARIABLES = 200;
const MAX_FOLDERS = 64;

export function startScope(start: ShellStart | undefined): Scope {
  const known = Object.entries(start?.env ?? {}).filter((entry): entry is [string, string] => entry[1] !== undefined);
  const inherited = new Map([...known, ["IFS", DEFAULT_IFS]]);
  return { variables: inherited, inherited, folders: [start?.cwd ?? UNKNOWN] };
}

function agreed(one: Scope["variables"], other: Scope["variables"]): Scope["variables"] {
  return one === other ? one : new Map([...one].filter(([name, value]) => other.get(name) === value));
}

export function newShell(scope: Scope, args: readonly string[] | undefined): Scope {
  return { ...scope, variables: agreed(scope.inherited, scope.variables), args };
}

/** What holds whichever of two ways the line took. */
export function either(one: Scope, other: Scope): Scope {
  if (one === other) return one;
  const folders = [...new Set([...one.folders, ...other.folders])];
  return {
    variables: agreed(one.variables, other.variables),
    inherited: one.inherited,
    args: one.args === other.args ? one.args : undefined,
    folders: folders.length > MAX_FOLDERS ? [...folders.slice(0, MAX_FOLDERS - 1), UNKNOWN] : folders,
  };
}

/** Without a value, the variable is forgotten. */
export function assign(scope: Scope, name: string, value?: string): Scope {
  if (value === scope.variables.get(name)) return scope;
  const variables = new Map(scope.variables);
  variables.delete(name);
  if (value !== undefined && variables.size < scope.inherited.size + MAX_VARIABLES) variables.set(name, value);
  return { ...scope, variables };
}

export function variable({ variables, args, folders }: Scope, name: string): string | undefined {
  if (name === "PWD") return folders.length === 1 && !folders[0]?.includes(UNKNOWN) ? folders[0] : undefined;
  return /^[1-9]\d*$/.test(name) ? args && (args[Number(name) - 1] ?? "") : variables.get(name);
}

/** Without a target, the folder is forgotten. */
export function enter(scope: Scope, target?: ShellWord): Scope {
  const path = !target || target.isGlob ? UNKNOWN : withUnknown(target.text);
  const folders = scope.folders.map((folder) => {
    const joined = isAbsolute(path) ? path : `${folder}/${path}`;
    // Resolving would let a `..` cancel an unknown part, which may be any number of folders.
    return joined.includes(UNKNOWN) ? joined : resolve(joined);
  });
  return { ...scope, folders: [...new Set(folders)] };
}
