import {
  emulated,
  type Placeholder,
  type Plugin,
  type ProsePart,
  type Reference,
  type Skill,
  unsupported,
} from "@hostpack/core";
import { binCommand, scriptCommand } from "./commands";
import type { Packing } from "./packing";
import { checkReference } from "./references";

/** How the text of one kind of file is written in one box. */
export interface TextDialect {
  /** Every host that reads the box reads these files. */
  everyReader?: boolean;
  name(reference: Reference, part: ProsePart): string;
  /** Present where the host fills in placeholders. It joins the pieces, protecting the literal ones. */
  join?(pieces: readonly (string | Placeholder)[], part: ProsePart): string;
  /** The host fills in no argument and runs no command in this text, although it has a `join`. */
  inert?: boolean;
  /** The text is read where its own path is not known, so relative paths are of no use. */
  pathless?: boolean;
}

/** Where a bin, script or file is, from `skills/<name>/SKILL.md`. Nothing for any other reference. */
export function relativeName({ to, name }: Reference, part: ProsePart, plugin: Plugin): string | undefined {
  if (to === "bin") return binCommand(plugin, name, "../..");
  if (to === "script") return scriptCommand(part as Skill, name, ".");
  return to === "file" ? `./${name}` : undefined;
}

/** A placeholder in words, for a host that fills in nothing. */
function inWords(packing: Packing, part: ProsePart, piece: Placeholder, { everyReader }: TextDialect): string {
  const report = (option: string, how: string): void => packing.report(part, emulated(how), { option, everyReader });
  if (piece.kind === "argument") {
    report("the arguments", "the text tells the model to take them from the user's message");
    return piece.name ? `<the ${piece.name} that the user gave>` : "<what the user wrote with this request>";
  }
  if (piece.kind === "shell") {
    report("the inline command", "the text tells the model to run it");
    return `<the output of this command, which you must run now: ${piece.command}>`;
  }
  for (const { name, title, placeholders } of packing.knownHosts) {
    const found = [...new Set(placeholders && piece.text.match(placeholders))];
    if (found.length) packing.covers("variable-unfilled", part.file);
    // A host with no placeholders still hands a command its arguments, and the box explains this one to the model.
    if (found.every((each) => part.kind === "command" && each.startsWith("$ARGUMENTS"))) continue;
    packing.warn(
      "host-syntax",
      part.file,
      `The ${part.kind} ${part.name} uses ${found.slice(0, 3).join(", ")}, which only ${title} fills in.`,
      `Use a path relative to the file, or a .md.hbs file with helpers, or scope it with hosts: [${name}].`,
    );
  }
  return piece.text;
}

function withoutRepeats<T>(items: readonly T[]): T[] {
  return [...new Set(items)];
}

/** The part's text for this box, with every reference checked and worded. */
export function renderBody(packing: Packing, part: ProsePart, dialect: TextDialect): string {
  let hasRelativePath = false;
  const written = part.body[packing.box.name] ?? [];
  const pieces = written.map((piece): string | Placeholder => {
    if (typeof piece === "string") return piece;
    if (piece.kind === "argument" && piece.name && !part.arguments.includes(piece.name)) {
      const message = `The ${part.kind} ${part.name} uses the argument "${piece.name}", which it does not declare.`;
      packing.error(
        "reference-missing",
        part.file,
        message,
        `Add it to arguments: ${JSON.stringify(withoutRepeats([...part.arguments, piece.name]))}.`,
      );
    }
    const isFilled = dialect.join && (!dialect.inert || piece.kind === "raw");
    if (piece.kind !== "reference") return isFilled ? piece : inWords(packing, part, piece, dialect);
    checkReference(packing, piece, part);
    const text = dialect.name(piece, part);
    if (dialect.pathless && piece.to === "bin") {
      const why = unsupported("bins are not on PATH, and this text is not told where the plugin is");
      packing.report(part, why, { option: `the bin ${piece.name}` });
    } else hasRelativePath ||= /(^|")\.\.?\//.test(text);
    return dialect.join ? { kind: "raw", text } : text;
  });
  const body = dialect.join ? dialect.join(pieces, part) : pieces.join("");
  const closed = body.endsWith("\n") || written.some((piece) => Object(piece).kind === "raw") ? body : `${body}\n`;
  return hasRelativePath
    ? `${closed.trimEnd()}\n\nPaths that start with ./ or ../ are relative to this file's folder.\n`
    : closed;
}
