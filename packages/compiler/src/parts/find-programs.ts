import type { Diagnostic, PartKind } from "@hostpack/core";
import { CODE_EXTENSION, isHelper } from "../source/paths";
import type { SourceTree } from "../source/source-tree";
import type { PartSource } from "./part-kind";
import { ignoredFile, MARKDOWN } from "./part-kind";

/** Hooks, tools and bins: a file, or a folder with an index. Any other folder holds helpers. */
export function findPrograms(
  tree: SourceTree,
  kind: PartKind,
  folder: string,
  diagnostics: Diagnostic[],
): PartSource[] {
  return tree.list(folder).flatMap(({ name, path, isFolder }): PartSource[] => {
    if (isHelper(name)) return [];
    if (isFolder) {
      const inside = tree.list(path);
      const index = inside.find((entry) => entry.name.replace(CODE_EXTENSION, "") === "index" && !entry.isFolder);
      return index ? [{ kind, name, code: index.path }] : [];
    }
    if (CODE_EXTENSION.test(name)) return [{ kind, name: name.replace(CODE_EXTENSION, ""), code: path }];
    if (kind === "bin" && !MARKDOWN.test(name)) return [{ kind, name, verbatim: path }];
    if (name === "hooks.json") {
      diagnostics.push(
        ignoredFile(
          path,
          `${path} is in one host's format, and was left out.`,
          "Move it to native/<box>/hooks/hooks.json.",
        ),
      );
    }
    return [];
  });
}
