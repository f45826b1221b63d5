import fs from "node:fs";
import { type Diagnostic, error, note, type PartKind, type Piece, type Rule } from "@hostpack/core";
import * as z from "zod/mini";
import type { Loading } from "../load/loading";
import { hostOptions, perHostSet, prose, text } from "../load/option-schemas";
import { searchableText } from "../source/secrets";
import type { SourceTree } from "../source/source-tree";
import { findDeclared, listShared } from "./declared";
import { MARKDOWN, type PartLoader, type PartSource } from "./part-kind";
import { loadProse } from "./prose";

const FRONTMATTER = /^\s*---[^\S\n]*\n(.*?)(^---|(?![\s\S]))/ms;
const RULE_KEY = /^["']?(apply|paths)["']?\s*:/m;

const glob = text.check(
  z.regex(
    /^(?!!?(\/|~\/|[a-z]:|\.\.\/))[^\\]{1,500}$/i,
    "a path starts at the project's folder, and has forward slashes",
  ),
);
export const rulePaths: z.ZodMiniType<string[] | undefined> = z.optional(
  z.array(glob).check(z.refine((paths) => paths.some((path) => !path.startsWith("!")), "it must match some file")),
);
const ruleOptions = perHostSet((hosts) =>
  z.strictObject({
    ...prose,
    ...hostOptions(hosts, "rule"),
    description: z._default(text, ""),
    apply: z.optional(z.literal("always")),
    paths: rulePaths,
  }),
);

/** By the text alone, so that a fault in a rule's frontmatter is an error, and one in other Markdown is not. */
function saysItIsRule(tree: SourceTree, file: string): boolean {
  try {
    const source = searchableText(fs.readFileSync(tree.absolute(file)));
    return RULE_KEY.test(FRONTMATTER.exec(source)?.[1] ?? "");
  } catch {
    return false;
  }
}

function markdownIn(tree: SourceTree, folder: string, seen = new Set<string>()): string[] {
  const real = fs.realpathSync(tree.absolute(folder));
  if (seen.has(real)) return [];
  seen.add(real);
  return listShared(tree, folder).flatMap(({ name, path, isFolder }) => {
    if (isFolder) return markdownIn(tree, path, seen);
    return /\.(md|md\.hbs|mdc)$/i.test(name) && name !== "README.md" ? [path] : [];
  });
}

function findRules(tree: SourceTree, kind: PartKind, folder: string, diagnostics: Diagnostic[]): PartSource[] {
  const parts = findDeclared(tree, kind, folder);
  for (const file of markdownIn(tree, folder)) {
    const name = file
      .slice(folder.length + 1)
      .replace(MARKDOWN, "")
      .normalize();
    const partner = parts.find((part) => part.name === name && !part.markdown);
    if (partner) partner.markdown = file;
    else if (!MARKDOWN.test(file) || !saysItIsRule(tree, file)) {
      const fix = "To make it one, put `apply: always` or `paths` in the frontmatter of a .md file.";
      diagnostics.push(note("file-ignored", `${file} does not say that it is a rule.`, fix, { file }));
    } else if (tree.mayFollow(file)) parts.push({ kind, name, markdown: file });
  }
  return parts;
}

/** As in `.gitignore`, a name without a slash matches in any folder, and a folder stands for all that is in it. */
async function toPattern(paths: readonly string[]): Promise<string> {
  const { makeRe } = (await import("picomatch")).default;
  const sourceOf = (path: string): string => {
    const bare = path.replace(/^!/, "").replace(/\/$/, "");
    // Frameworks put parentheses in folders' names, and the library would take those for a group.
    const whole = (bare.includes("/") ? bare : `**/${bare}`).replace(/[()|]/g, "[$&]");
    return [whole, `${whole}/**`].map((each) => makeRe(each, { dot: true, windows: false }).source).join("|");
  };
  const anyOf = (excluded: boolean): string =>
    paths.flatMap((path) => (path.startsWith("!") === excluded ? [sourceOf(path)] : [])).join("|");
  return anyOf(true) ? `^(?!${anyOf(true)})(?:${anyOf(false)})` : anyOf(false);
}

async function loadRule(loading: Loading, source: PartSource): Promise<Rule | undefined> {
  const loaded = await loadProse(loading, source, ruleOptions(loading.hosts));
  if (!loaded) return undefined;
  const { part, options } = loaded;
  const { apply, paths } = options;
  // In code, a rule without paths is always on. In Markdown, an empty key may be a list that was not filled in.
  if (apply ? paths : !paths && !source.code) {
    const message = "A rule takes either apply: always or paths.";
    loading.diagnostics.push(error("option-invalid", message, "Give exactly one of them.", { file: part.file }));
    return undefined;
  }
  const isBlank = (piece: Piece): boolean =>
    typeof piece === "string" ? !piece.trim() : piece.kind === "raw" && !piece.text.trim();
  if (source.markdown && Object.values(part.body).flat().every(isBlank)) {
    const fix = "Write it below the frontmatter.";
    loading.diagnostics.push(error("body-missing", `The rule ${part.name} has no text.`, fix, { file: part.file }));
  }
  return { kind: "rule", ...part, paths, pattern: paths && (await toPattern(paths)) };
}

export const rules: PartLoader<"rule"> = { folder: "rules", find: findRules, load: loadRule };
