import { ROOT_MARK, shared } from "../running";

export const REFERENCE_KINDS = ["tool", "skill", "agent", "command", "bin", "file", "script"] as const;
export type ReferenceKind = (typeof REFERENCE_KINDS)[number];

/**
 * The name of a part, which the build checks and spells as each box needs.
 * @example const greeter: Reference = ref.bin("lab-hello");
 */
export interface Reference<To extends ReferenceKind = ReferenceKind> {
  readonly kind: "reference";
  readonly to: To;
  readonly name: string;
}

export function reference<To extends ReferenceKind>(to: To, name: string): Reference<To> {
  const wording = (): string => {
    const running = shared.__hostpack;
    const found = running?.names?.[`${to}:${name}`];
    if (found)
      return found.replace(ROOT_MARK, (_mark, at: number) =>
        // In a command the path stands in double quotes.
        found[at - 1] === '"' ? running.root.replace(/["$`]/g, "\\$&") : running.root,
      );
    throw new Error(`The ${to} "${name}" has no name here. Name it inside md\`...\`, by import or with a literal.`);
  };
  const named = { kind: "reference", to, name, toString: wording } as const;
  return named;
}

/**
 * Names a part or file without importing it. A name that is missing from a box fails the build.
 * @example md`Run ${ref.bin("lab-hello")}, then read ${ref.file("references/style.md")}.`
 */
export const ref = {
  /** A tool in `tools/`. */
  tool: (name: string): Reference<"tool"> => reference("tool", name),
  /** A skill in `skills/`. */
  skill: (name: string): Reference<"skill"> => reference("skill", name),
  /** An agent in `agents/`. */
  agent: (name: string): Reference<"agent"> => reference("agent", name),
  /** A command in `commands/`. */
  command: (name: string): Reference<"command"> => reference("command", name),
  /** The shell command that runs a script in `bin/`. */
  bin: (name: string): Reference<"bin"> => reference("bin", name),
  /** The path of a file in this skill's folder. */
  file: (path: string): Reference<"file"> => reference("file", path),
  /** The shell command that runs a file in this skill's `scripts/`, by its shebang or extension. The name may leave the extension out. */
  script: (name: string): Reference<"script"> => reference("script", name),
};
