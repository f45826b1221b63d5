import { realpathSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, posix } from "node:path";
import type { FileTree, HostView, Report } from "@hostpack/host-kit/read";
import { markdownParts } from "@hostpack/host-kit/read";
import { ignoredByGit } from "../source/git-state";
import { type Launched, scriptText } from "./launched";
import type { Subject } from "./subject";

/** Only at the top of a module, where a missing one stops it. */
const IMPORT =
  /^(?:import\s+(?:[\w\s,*{}$]+\sfrom\s*)?|export\s[\w\s,*{}$]+\sfrom\s*|(?:(?:const|let|var)\s[\w\s,:{}$]+=\s*)?require\()["']([^"'\n]+)["']/gm;
/** With one of these, a host or the plugin's own code may install the packages. */
const LOCKFILES = ["package-lock.json", "npm-shrinkwrap.json", "bun.lock", "bun.lockb"];
const INSTALLS = /\b(?:npm|pnpm|yarn|bun)\b[^\n]{0,40}\b(?:install|ci|i)\b|NODE_PATH/;

/** The files and unread folders that git ignores, and that a clone therefore lacks. */
export function notInClone({ dir, files: { files, links = [], unread = [] }, readings }: Subject): Set<string> {
  if (!dir) return new Set();
  const root = realpathSync(dir);
  // git refuses a path that leads through a link.
  const paths = [...files.map(({ path }) => path), ...unread].filter(
    (path) => !links.some((link) => path.startsWith(`${link.path}/`)),
  );
  const asked = paths.filter((path) => posix.basename(path) !== ".git").map((path) => join(root, path));
  const ignored = ignoredByGit(asked, join(root, readings[0]?.plugin.manifest?.file ?? ""));
  return new Set(paths.filter((path) => ignored.has(join(root, path))));
}

function packageFolder(tree: FileTree, from: string): string | undefined {
  const folder = posix.join(from, "node_modules");
  if (tree.isFolder(folder)) return folder;
  return from === "." ? undefined : packageFolder(tree, posix.dirname(from));
}

/** Follows a Node script's imports. It gives what they reach in the plugin, and each one that leads nowhere. */
function followImports(entry: string, tree: FileTree): { reached: Set<string>; missing: [string, string][] } {
  const reached = new Set([entry]);
  const missing: [file: string, name: string][] = [];
  for (const file of reached) {
    const text = /\.[cm]?js$/.test(file) ? scriptText(tree, file) : "";
    for (const [, name = ""] of text.replace(/\/\*.*?\*\/|`[^`]*`/gs, "").matchAll(IMPORT)) {
      if (isBuiltin(name) || /^[#/]|:/.test(name)) continue;
      const path = posix.join(posix.dirname(file), name);
      const found = name.startsWith(".")
        ? ([path, `${path}.js`, `${path}.json`, `${path}/index.js`].find((each) => tree.file(each)) ??
          (tree.has(path) ? path : undefined))
        : packageFolder(tree, posix.dirname(file));
      if (found) reached.add(found);
      else missing.push([file, name]);
    }
  }
  return { reached, missing };
}

/** What hooks and servers need, and an installed copy would lack. */
export function checkShipped(
  plugin: HostView,
  all: readonly Launched[],
  ignored: ReadonlySet<string>,
  report: Report,
): void {
  const { tree } = report;
  const installs =
    tree.under(".").some((path) => LOCKFILES.includes(posix.basename(path))) ||
    all.some(({ line, scripts, server }) =>
      [line, JSON.stringify(server?.value ?? ""), ...scripts.map(({ text }) => text)].some((text) =>
        INSTALLS.test(text),
      ),
    );
  const fix = "Commit it with `git add -f`, or take it out of .gitignore.";
  for (const { subject, line, scripts, place } of all) {
    for (const { path, text } of scripts) {
      const isNode = /(?:^|\s)node\s/.test(line) || /^#!.*\bnode\b/.test(text);
      const { reached, missing } = isNode ? followImports(path, tree) : { reached: [path], missing: [] };
      const absent = [...reached].find((each) => ignored.has(each) && !(installs && each.endsWith("node_modules")));
      if (absent) {
        const message = `${subject} needs ${absent}, which is ignored by git and so missing from a clone.`;
        report.warning("file-not-in-clone", message, fix, place);
      }
      for (const [file, name] of missing.filter(([, name]) => !installs || name.startsWith("."))) {
        const message = `${subject} cannot start: ${file} imports ${name}, which the plugin does not ship.`;
        report.warning("import-missing", message, "Bundle it into the script, or add it to the plugin.", place);
      }
    }
  }
  for (const part of markdownParts(plugin).filter(({ file }) => !ignored.has(file))) {
    const folder = "folder" in part ? `${part.folder}/` : "";
    const isNamed = (path: string): boolean =>
      part.body.includes(`PLUGIN_ROOT}/${path}`) ||
      (!!folder &&
        path.startsWith(folder) &&
        path.includes("/", folder.length) &&
        part.body.includes(path.slice(folder.length)));
    const absent = [...ignored].find((path) => tree.file(path) && isNamed(path));
    if (!absent) continue;
    const message = `It names ${absent}, which is ignored by git and so missing from a clone.`;
    report.warning("file-not-in-clone", message, fix, { file: part.file });
  }
  for (const { file } of [...markdownParts(plugin), ...plugin.bins, ...plugin.hookSources, ...plugin.serverSources]) {
    if (ignored.has(file))
      report.warning("file-not-in-clone", "It is ignored by git and so missing from a clone.", fix, { file });
  }
}
