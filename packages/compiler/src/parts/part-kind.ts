import type { Diagnostic, MaybePromise, PartKind, PartOf } from "@hostpack/core";
import { error, warning } from "@hostpack/core";
import type { Loading } from "../load/loading";
import type { SourceTree } from "../source/source-tree";

/** The files that make one part. It has code, Markdown, or both; a bin in another language has `verbatim`. */
export interface PartSource {
  kind: PartKind;
  name: string;
  code?: string;
  markdown?: string;
  verbatim?: string;
  /** A skill's folder. */
  folder?: string;
  /** A skill's `scripts/*.ts`. */
  scripts?: string[];
  /** `code` exports a record of parts, and `name` is this one's key. */
  inRecord?: boolean;
  /** The folder of the library that it comes from. */
  library?: string;
}

/** Where one kind of part lies in a source tree, and how it becomes part of the model. */
export interface PartLoader<Kind extends PartKind> {
  folder: string;
  find(tree: SourceTree, kind: PartKind, folder: string, diagnostics: Diagnostic[]): PartSource[];
  /** Its name must be safe in a shell command and in an MCP tool's name. */
  hasAsciiName?: boolean;
  /** Its code is a script and no definition, so the build must not run it. */
  isScript?: boolean;

  /** Its files that are bundled, each by itself. */
  programs?(source: PartSource): string[];
  /** Gives nothing when the part has a fault, which it adds to the loading's diagnostics. */
  load(loading: Loading, source: PartSource): MaybePromise<PartOf<Kind> | undefined>;
}

export const MARKDOWN = /\.md(\.hbs)?$/i;

export function mainFile({ code, markdown, verbatim }: PartSource): string {
  return (code ?? markdown ?? verbatim) as string;
}

export function ignoredFile(file: string, message: string, fix: string): Diagnostic {
  return warning("file-ignored", message, fix, { file });
}

export function duplicatePart(kind: string, name: string, first: string, second: string): Diagnostic {
  return error("name-duplicate", `${first} and ${second} are both the ${kind} "${name}".`, "Rename or remove one.", {
    file: second,
  });
}
