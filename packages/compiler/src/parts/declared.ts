import fs from "node:fs";
import { compareText, LIMITS, type PartKind } from "@hostpack/core";
import { importsOf } from "../bundle/source-edits";
import { CODE_EXTENSION, isHelper } from "../source/paths";
import { searchableText } from "../source/secrets";
import { type Entry, LITTER, type SourceTree } from "../source/source-tree";
import type { PartSource } from "./part-kind";

// A project may have a `resources/` or `rules/` folder for its own ends. Nothing there may fail the build, or run,
// unless it says that it is a part.

function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** A shared folder's entries, without helpers and without whatever cannot be read. It reports nothing. */
export function listShared(tree: SourceTree, folder: string): Entry[] {
  return (orNothing(() => fs.readdirSync(tree.absolute(folder))) ?? [])
    .filter((name) => !isHelper(name) && !LITTER.test(name))
    .sort((a, b) => compareText(a.normalize(), b.normalize()))
    .flatMap((name) => {
      const path = `${folder}/${name}`;
      const stats = orNothing(() => fs.statSync(tree.absolute(path)));
      const isReadable = stats?.isDirectory() || (stats?.isFile() && stats.size <= LIMITS.fileBytes);
      return stats && isReadable ? [{ name, path, isFolder: stats.isDirectory() }] : [];
    });
}

/** Whether the file takes `definer` from hostpack. Another package may have a function of the same name. */
function declares(tree: SourceTree, file: string, definer: string): boolean {
  const text = orNothing(() => searchableText(fs.readFileSync(tree.absolute(file)))) ?? "";
  // The lexer does not take a byte order mark for white space.
  const source = text.replace(/^\xEF\xBB\xBF/, "");
  if (!source.includes(definer)) return false;
  return importsOf(source).some(({ n: specifier, ss: from, se: to }) => {
    const statement = source.slice(from, to);
    if (specifier !== "hostpack" || /^(export|import\s+type)\b/.test(statement)) return false;
    const namespace = /\*\s*as\s+([\w$]+)/.exec(statement)?.[1];
    return namespace ? source.includes(`${namespace}.${definer}`) : statement.split(/\W+/).includes(definer);
  });
}

/** The modules of a shared folder that use the kind's `define` function: a file, or a folder with an index. */
export function findDeclared(tree: SourceTree, kind: PartKind, folder: string): PartSource[] {
  const definer = `define${kind.charAt(0).toUpperCase()}${kind.slice(1)}`;
  const isCode = ({ name, isFolder }: Entry): boolean => !isFolder && CODE_EXTENSION.test(name);
  const stemOf = ({ name }: Entry): string => name.replace(CODE_EXTENSION, "");
  return listShared(tree, folder).flatMap((entry) => {
    const candidates = entry.isFolder
      ? listShared(tree, entry.path).filter((each) => stemOf(each) === "index")
      : [entry];
    const code = candidates.find(isCode)?.path;
    if (!code || !declares(tree, code, definer) || !tree.mayFollow(code)) return [];
    return [{ kind, name: entry.isFolder ? entry.name : stemOf(entry), code }];
  });
}
