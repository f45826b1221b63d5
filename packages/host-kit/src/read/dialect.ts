import type { JsonObject } from "@hostpack/core";
import { decodeText, type Encoding, encodingOf, parseYaml } from "@hostpack/text";
import type { FoundMarkdown } from "./model";
import type { FileTree } from "./tree";
import { asObject } from "./values";

/** How one host's frontmatter parser treats text that is not strict YAML. */
export interface FrontmatterDialect {
  encodings: readonly Encoding[];
  /** Captures the text between the fences. */
  fences: RegExp;
  /** Its second try, when the text is not YAML. */
  mend?(source: string): string;
  /** It gives up when a key of such a name is given twice. */
  singleKeys: RegExp | undefined;
  /** It gives up when one of these is a list or a mapping. */
  textKeys: readonly string[];
}

export const FENCE_LINES = /^---[^\S\n]*\n(.*?)(?<=\n)---[^\S\n]*(?:\n|$)/s;

/** Quotes each value that holds punctuation, on the lines that `line` splits into key and value, unless it is `kept`. */
export function quoteValues(source: string, line: RegExp, kept: RegExp): string {
  return source.replace(line, (whole, key: string, value: string) =>
    !kept.test(value) && /[{}[\]*&#!|>%@`]|: /.test(value) ? key + JSON.stringify(value) : whole,
  );
}

/** Sets `description` to what the host makes of the file, or `unreadable` to why it makes nothing of it. */
export function asHostReads<Part extends FoundMarkdown>(part: Part, tree: FileTree, dialect: FrontmatterDialect): Part {
  const data = tree.file(part.file)?.data;
  if (!data || part.file.endsWith(".json")) return part;
  const lost = (unreadable: string): Part => ({ ...part, description: undefined, unreadable });
  const encoding = encodingOf(data);
  if (!dialect.encodings.includes(encoding)) return lost(`it is saved as ${encodingTitle(encoding)}`);
  if (part.repairs.length === 0 && !JSON.stringify(part.frontmatter).includes("---")) return part;

  const frontmatter = parseLike(dialect, dialect.fences.exec(decodeText(data, part.file))?.[1]);
  if (!frontmatter || dialect.textKeys.some((key) => frontmatter[key] && typeof frontmatter[key] === "object")) {
    return lost(part.repairs.join("; ") || "a value holds `---`, which ends it early");
  }
  return { ...part, description: String(frontmatter.description ?? "").trim() || undefined };
}

export function encodingTitle(encoding: Encoding): string {
  return encoding
    .replace("utf", "UTF")
    .replace(/(?<=16)\w+/, "")
    .replace("windows", "Windows");
}

function parseLike({ mend, singleKeys }: FrontmatterDialect, source: string | undefined): JsonObject | undefined {
  const uniqueKeys = (a: unknown, b: unknown): boolean =>
    String(a) === String(b) && singleKeys?.test(String(a)) === true;
  for (const text of source === undefined ? [] : [source, mend?.(source) ?? source]) {
    try {
      const document = parseYaml(text, { uniqueKeys, logLevel: "error" });
      if (!document.errors.length) return asObject(document.toJS());
    } catch {
      // The host tries again, or gives up.
    }
  }
  return undefined;
}
