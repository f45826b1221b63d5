import { posix } from "node:path";
import type { FoundMarkdown, FoundSkill } from "./model";
import type { FileTree } from "./tree";
import { asText, isTrue } from "./values";

export interface SkillSearch {
  /** Where the host looks, besides the first level of a skills folder. */
  nested: "nowhere" | "outside skills" | "everywhere";
  /** Whether the frontmatter's `name` wins over the folder's. */
  namedByFrontmatter: boolean;
}

/** The skills in each of `roots`, which may also be skill folders themselves. */
export function findSkills(tree: FileTree, roots: readonly string[], search: SkillSearch): FoundSkill[] {
  const found = new Map<string, FoundSkill>();
  for (const root of roots) {
    const files = tree.under(root).filter((path) => posix.basename(path).toLowerCase() === "skill.md");
    const folders = new Set(files.map((file) => posix.dirname(file)));
    for (const file of files) {
      const folder = posix.dirname(file);
      const steps = folder === root ? [] : posix.relative(`/${root}`, `/${folder}`).split("/");
      const exact = posix.join(folder, "SKILL.md");
      if (file !== exact && tree.file(exact)) continue;
      const isSideFile = steps.some((_, depth) => folders.has(posix.join(root, ...steps.slice(0, depth))));
      // Inside another skill it is one of that skill's side files, such as an example.
      if (isSideFile && (search.nested !== "everywhere" || file !== exact)) continue;
      if (steps.some((step) => step.startsWith(".")) && (steps.length > 1 || search.nested !== "nowhere")) continue;
      const tooDeep = search.nested === "nowhere" && steps.length > 1;
      if (found.has(file) && tooDeep) continue;

      const part = readPart(tree, file, folder === "." ? tree.source.name : posix.basename(folder));
      if (!part) continue;
      const dropped =
        file !== exact
          ? "its file is not named exactly SKILL.md"
          : tooDeep
            ? `it is more than one folder below ${root}/`
            : undefined;
      found.set(file, {
        ...part,
        name: ((search.namedByFrontmatter || folder === ".") && asText(part.frontmatter.name)) || part.name,
        folder,
        modelInvocable: !isTrue(part.frontmatter["disable-model-invocation"]),
        ...(dropped && { dropped }),
        ...(tooDeep && { tooDeep }),
      });
    }
  }
  return [...found.values()];
}

/** The Markdown files at or below each of `roots`, named by their path from it. */
export function findMarkdown(tree: FileTree, roots: readonly string[], extension = /\.md$/i): FoundMarkdown[] {
  const found = new Map<string, FoundMarkdown>();
  for (const root of roots) {
    const isFile = tree.file(root) !== undefined;
    for (const file of isFile ? [root] : tree.under(root)) {
      if (!extension.test(file) || found.has(file)) continue;
      const path = isFile ? posix.basename(file) : posix.relative(`/${root}`, `/${file}`);
      const part = readPart(tree, file, path.replace(extension, "").replaceAll("/", ":"));
      if (part) found.set(file, part);
    }
  }
  return [...found.values()];
}

/** An agent's `name` replaces that of its file, and its folders stay. */
export function nameByFrontmatter(part: FoundMarkdown): FoundMarkdown {
  const name = asText(part.frontmatter.name);
  return name ? { ...part, name: [...part.name.split(":").slice(0, -1), name].join(":") } : part;
}

export function readPart(tree: FileTree, file: string, name: string): FoundMarkdown | undefined {
  const markdown = tree.markdown(file);
  if (!markdown) return undefined;
  const description = asText(markdown.frontmatter.description)?.trim();
  return { ...markdown, file, name, ...(description && { description }) };
}
