import fs from "node:fs";
import path from "node:path";
import { type Diagnostic, hasErrors, LIMITS, type Location, warning } from "@hostpack/core";
import { lineAt } from "@hostpack/text";
import { ignoredByGit } from "../source/git-state";
import { CONFIG_FILES, isHelper } from "../source/paths";
import { searchableText } from "../source/secrets";
import { LITTER } from "../source/source-tree";
import { OUTPUT_RECORD } from "../write/write-output";
import type { EvaluatedFolder } from "./evaluate-folder";

// A definition that no box gets. Those that ran were seen by the evaluator; the others are found by reading.

const ANY_CODE = /\.[cm]?[jt]sx?$/;
/** At the root: what is copied as it is, what a release writes, and tests. */
const NOT_SOURCE = ["public", "native", "releases", "release-assets", "test", "tests"];
const JSX_TEST = /\.(test|spec)\.[jt]sx$/;
const IMPORTS_HOSTPACK = /\b(from\s*|require\(|import\()["']hostpack["']/;
const COMMENT = /^\s*(\/\/.*|\/\*[\s\S]*?\*\/)/gm;
const DEFINER = /\bdefine(Skill|Agent|Command|Rule|Hook|Tool|Resource)\b/g;
/** In these folders a module that nothing imports, with a default export, was meant as a part, whoever defines it. */
const PROGRAM_FOLDER = /^(hook|tool)s\//;
const DEFAULT_EXPORT = /^\s*export\s+(default\b(?!\s+(async|function|class|interface)\b)|\{[^}]*\bdefault\b)/m;

function dropped(kind: string, cause: string, where: Location): Diagnostic {
  const place = kind === "skill" ? "skills/<name>/skill.ts" : `${kind}s/<name>.ts`;
  const fix = `Make it the default export of ${place}, or remove it.`;
  return warning("definition-dropped", `The ${kind} that ${where.file} defines is in no box: ${cause}.`, fix, where);
}

function codeFiles(dir: string, folder = "", seen = new Set<string>()): string[] {
  const real = fs.realpathSync(path.join(dir, folder));
  if (seen.has(real)) return [];
  seen.add(real);
  const entries = fs.readdirSync(path.join(dir, folder), { withFileTypes: true });
  // Another plugin, or a build's output.
  if (folder && entries.some(({ name }) => name === OUTPUT_RECORD || CONFIG_FILES.includes(name))) return [];
  return entries.flatMap((entry) => {
    const { name } = entry;
    const file = path.posix.join(folder, name);
    if (isHelper(name) || LITTER.test(name) || JSX_TEST.test(name) || NOT_SOURCE.includes(file)) return [];
    const isFollowed = entry.isDirectory() || (entry.isSymbolicLink() && PROGRAM_FOLDER.test(`${file}/`));
    if (isFollowed && statIfReadable(path.join(dir, file))?.isDirectory()) return codeFiles(dir, file, seen);
    return ANY_CODE.test(name) ? [file] : [];
  });
}

/** What the build has no need of must not fail it by being unreadable. */
function statIfReadable(file: string): fs.Stats | undefined {
  try {
    fs.accessSync(file, fs.constants.R_OK);
    return fs.statSync(file);
  } catch {
    return undefined;
  }
}

function findDefinition(dir: string, file: string): Diagnostic | undefined {
  const absolute = path.join(dir, file);
  const stats = statIfReadable(absolute);
  if (!stats?.isFile() || stats.size > LIMITS.fileBytes) return undefined;
  const source = searchableText(fs.readFileSync(absolute)).replace(COMMENT, (text) => text.replace(/[^\n]/g, ""));
  const named = IMPORTS_HOSTPACK.test(source) ? [...source.matchAll(DEFINER)].at(-1) : undefined;
  const exported = PROGRAM_FOLDER.test(file) && /\bfrom\s*["']/.test(source) ? DEFAULT_EXPORT.exec(source) : null;
  const kind = named?.[1]?.toLowerCase() ?? (exported && PROGRAM_FOLDER.exec(file)?.[1]);
  if (!kind) return undefined;
  const cause = file.endsWith("x") ? "a part cannot be a .tsx or .jsx file" : "the build looks for no part there";
  const match = (named ?? exported) as RegExpExecArray;
  return dropped(kind, cause, { file, line: lineAt(source, match.index + match[0].length) });
}

export function droppedDefinitions({
  tree,
  discovery,
  evaluation,
  configFile,
  libraries,
}: EvaluatedFolder): Diagnostic[] {
  // Of a library, and of whatever else lies outside it, the plugin takes what it wants.
  const isOwn = (file: string): boolean =>
    !["..", ...libraries.map(({ folder }) => folder)].some((each) => file.startsWith(`${each}/`));
  const unused = evaluation.unused.filter(({ where }) => where.file && isOwn(where.file));
  const ran = unused.map(({ kind, where }) =>
    dropped(kind, "only the default export of a part's own file counts", where),
  );
  // Without a bundle it is not known what the parts import.
  if (!evaluation.files.length || hasErrors(evaluation.diagnostics)) return ran;
  const reached = new Set(evaluation.files);
  const known = new Set([configFile, ...discovery.parts.map(({ kind, code }) => kind !== "bin" && code)]);
  const found = codeFiles(tree.dir)
    .filter((file) => isOwn(file) && !known.has(file) && !reached.has(tree.absolute(file)))
    .flatMap((file) => findDefinition(tree.dir, file) ?? [])
    .filter(({ file = "" }) => !reached.has(fs.realpathSync(tree.absolute(file))));
  // A compiler's copy of the source is not the author's work.
  const copies = ignoredByGit(
    found.map(({ file = "" }) => tree.absolute(file)),
    tree.absolute(configFile),
  );
  return [...ran, ...found.filter(({ file = "" }) => !copies.has(tree.absolute(file)))];
}
