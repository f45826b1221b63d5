import type { Reference } from "./references";

/** A part that text can name. */
export interface NameablePart {
  readonly kind: "tool" | "skill" | "agent" | "command";
}

/** Something that the host fills in or interprets. A string piece, by contrast, is always read as written. */
export type Placeholder =
  | { readonly kind: "argument"; readonly name?: string }
  | { readonly kind: "shell"; readonly command: string }
  | { readonly kind: "raw"; readonly text: string };

/**
 * Text with references in it, made by `md`.
 * @example const intro: Text = md`Call ${stamp} first.`;
 */
export interface Text {
  readonly kind: "text";
  readonly pieces: readonly (string | Reference | Placeholder | NameablePart)[];
}

/**
 * A plain string, or text made by `md`.
 * @example const reason: TextLike = "Not on main.";
 */
export type TextLike = string | Text;

type Insertable = string | number | Text | Reference | Placeholder | NameablePart | readonly Insertable[];

function piecesOf(value: Insertable): Text["pieces"] {
  if (typeof value === "string" || typeof value === "number") return [String(value)];
  if (!value || typeof value !== "object") {
    throw new Error(`md was given ${value}. If two parts import each other, write the body as () => md\`...\`.`);
  }
  if ("kind" in value) return value.kind === "text" ? value.pieces : [value];
  if (!Array.isArray(value)) throw new Error("md takes text, numbers, parts, references and lists of them.");
  return value.flatMap((item: Insertable, index: number) => [...(index ? ["\n"] : []), ...piecesOf(item)]);
}

function dedent(strings: TemplateStringsArray): string[] {
  // A string with an escape that JavaScript does not know, such as C:\users, has only its raw form.
  const literals = strings.raw.map((raw, index) => strings[index] ?? raw);
  const indents = literals.join("x").match(/\n[ \t]*(?=\S)/g) ?? ["\n"];
  const margin = new RegExp(`\\n[ \\t]{0,${Math.min(...indents.map((indent) => indent.length - 1))}}`, "g");
  return literals.map((literal, index) => {
    const text = literal.replace(margin, "\n");
    const opened = index === 0 ? text.replace(/^[ \t]*\n/, "") : text;
    return index === literals.length - 1 ? opened.trimEnd() : opened;
  });
}

function template(strings: TemplateStringsArray, ...values: Insertable[]): Text {
  const pieces = dedent(strings).flatMap((literal, index) =>
    index < values.length ? [literal, ...piecesOf(values[index] as Insertable)] : [literal],
  );
  const text = { kind: "text", pieces, toString: (): string => pieces.join("") } as const;
  return text;
}

/**
 * Writes Markdown that names other parts. The common indentation is removed, and the model reads the rest exactly as
 * written: `$1` and `` !`cmd` `` mean nothing unless a helper below puts them there.
 * @example
 * md`
 *   Review ${md.argument("file")}, then call ${stamp}.
 * `
 */
export const md = /* @__PURE__ */ Object.assign(template, {
  /** One of the names in the part's `arguments`; with no name, everything that the user typed after the part's. */
  argument: (name?: string): Placeholder => ({ kind: "argument", name }),
  /** The output of a shell command, run when the skill or command is used. */
  shell: (command: string): Placeholder => ({ kind: "shell", command }),
  /** Text that is not escaped, so that the host's own syntax in it keeps its meaning. */
  raw: (text: string): Placeholder => ({ kind: "raw", text }),
});
