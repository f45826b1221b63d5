import { posix } from "node:path";
import type { BoxFile } from "@hostpack/core";
import type { FileTree, HostView } from "@hostpack/host-kit/read";
import { declaredParts } from "@hostpack/host-kit/read";

/** Data and prose import nothing. */
const NOT_CODE = /\.(?:md|markdown|txt|json|ya?ml|lock|html|svg|png|jpe?g|gif|wasm|map)$/i;
const PATH = /[\w@.+-]+(?:\/[\w@.+-]+)*/g;
const PYTHON_IMPORT = /^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(?:\(([^)]*)\)|(.*))/gm;
const ENDINGS = ["", ".js", ".cjs", ".mjs", ".ts", ".json", ".py", ".rb", "/index.js", "/index.ts", "/__init__.py"];

/** The modules that a Python file imports, as paths. */
function pythonModules(text: string): string[] {
  return [...text.matchAll(PYTHON_IMPORT)].flatMap(([, from = "", group, line]) => {
    const base = from.replace(/^\.+|\./g, (dots, at) => (at ? "/" : `./${"../".repeat(dots.length - 1)}`));
    const modules = ((group ?? line)?.match(/[\w.]+/g) ?? []).map((name) =>
      posix.join(base, name.replaceAll(".", "/")),
    );
    return modules.flatMap((module) => module.split("/").map((_, at, steps) => steps.slice(0, at + 1).join("/")));
  });
}

/** Every word of a script that may be a path. No language is parsed, since a file too many does no harm. */
export function pathsIn({ path, data }: BoxFile): string[] {
  if (NOT_CODE.test(path) || data.includes(0)) return [];
  const text = Buffer.from(data).toString("latin1");
  const words = (text.match(PATH) ?? []).filter((word) => /[./]/.test(word));
  // The first step may be a variable for the script's folder.
  const tails = words.map((word) => word.replace(/^\w+\//, ""));
  return [...new Set([...words, ...tails, ...pythonModules(text)])];
}

/** The files at `starts`, those that they name from their own folder or from the root, and so on. */
export function filesReachedFrom(tree: FileTree, starts: readonly string[]): BoxFile[] {
  const filesAt = (path: string): BoxFile[] => ENDINGS.flatMap((ending) => tree.file(path + ending) ?? []);
  const inFolders = starts.flatMap((path) => (path === "." ? [] : tree.under(path)));
  const reached = new Set([...starts, ...inFolders].flatMap(filesAt));
  for (const file of reached) {
    const folder = posix.dirname(file.path);
    const paths = pathsIn(file).flatMap((path) => [posix.join(folder, path), posix.normalize(path)]);
    for (const named of [...paths, posix.join(folder, "package.json")].flatMap(filesAt)) reached.add(named);
  }
  return [...reached];
}

/** The files that the original's hooks and servers run, and all that those import. */
export function filesThatRun(tree: FileTree, readings: readonly HostView[]): BoxFile[] {
  const entries = readings.map(declaredParts).flatMap(({ hooks, servers }) => [...hooks, ...servers]);
  const words = entries.flatMap(({ value }) => JSON.stringify(value).match(PATH) ?? []);
  const paths = words.filter((word) => /[./]/.test(word)).flatMap((word) => [word, word.replace(/^\w+\//, "")]);
  return filesReachedFrom(tree, paths.map(posix.normalize));
}
