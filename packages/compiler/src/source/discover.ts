import fs from "node:fs";
import { BOX_NAMES, type Diagnostic, DiagnosticError, error, LIMITS, type PartKind, warning } from "@hostpack/core";
import { closestName, didYouMean } from "@hostpack/hosts/text/suggest";
import { CODE_EXTENSION, isHelper } from "./paths";
import type { Entry, SourceTree } from "./source-tree";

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
}

export interface Discovery {
  parts: PartSource[];
  /** The root's entries. */
  root: Entry[];
  diagnostics: Diagnostic[];
}

const PART_FOLDERS = {
  skills: "skill",
  agents: "agent",
  commands: "command",
  hooks: "hook",
  tools: "tool",
  bin: "bin",
} as const;
const OTHER_FOLDERS = ["public", "native", "partials"];
const MARKDOWN = /\.md(\.hbs)?$/i;
const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.-]*$/u;
/** What MCP allows in a tool's name, and what is safe in a shell command. */
const ASCII_NAME = /^[a-z\d][\w.-]*$/i;

/** Whether a skill, agent or command can have this name. */
export function isPartName(name: string): boolean {
  return name.split("/").every((step) => NAME.test(step));
}

export function mainFile({ code, markdown, verbatim }: PartSource): string {
  return (code ?? markdown ?? verbatim) as string;
}

function ignored(file: string, message: string, fix: string): Diagnostic {
  return warning("file-ignored", message, fix, { file });
}

function duplicate(kind: string, name: string, first: string, second: string): Diagnostic {
  return error("name-duplicate", `${first} and ${second} are both the ${kind} "${name}".`, "Rename or remove one.", {
    file: second,
  });
}

function findSkills(tree: SourceTree, folder: string, diagnostics: Diagnostic[]): PartSource[] {
  return tree.list(folder).flatMap((entry): PartSource[] => {
    if (isHelper(entry.name)) return [];
    if (!entry.isFolder) {
      if (/^readme/i.test(entry.name)) return [];
      const fix = "A skill is a folder with skill.ts or SKILL.md in it. Start the name with _ if this is no skill.";
      diagnostics.push(ignored(entry.path, `${entry.path} belongs to no skill, and was left out.`, fix));
      return [];
    }
    const inside = tree.list(entry.path);
    const [code, markdown] = [/^skill\.[cm]?[jt]s$/i, /^skill\.md(\.hbs)?$/i].map((pattern) => {
      const [first, second] = inside.filter(({ name, isFolder }) => !isFolder && pattern.test(name));
      if (first && second) diagnostics.push(duplicate("skill", entry.name, first.path, second.path));
      return first?.path;
    });
    if (!code && !markdown) return findSkills(tree, entry.path, diagnostics);
    const scriptsFolder = inside.find(({ name, isFolder }) => isFolder && name === "scripts");
    const scripts = (scriptsFolder ? tree.list(scriptsFolder.path) : [])
      .filter(({ name, isFolder }) => !isFolder && /\.[cm]?ts$/.test(name) && !isHelper(name))
      .map(({ path }) => path);
    return [{ kind: "skill", name: entry.name.normalize(), code, markdown, folder: entry.path, scripts }];
  });
}

/** Agents and commands: code, Markdown, or one of each under one name. Subfolders become part of the name. */
function findProse(tree: SourceTree, kind: PartKind, folder: string, diagnostics: Diagnostic[]): PartSource[] {
  const parts: PartSource[] = [];
  for (const { name: fileName, path, isFolder } of tree.list(folder).filter(({ name }) => !isHelper(name))) {
    const role = CODE_EXTENSION.test(fileName) ? "code" : MARKDOWN.test(fileName) ? "markdown" : undefined;
    if (isFolder) parts.push(...findProse(tree, kind, path, diagnostics));
    else if (!role)
      diagnostics.push(
        ignored(path, `${path} is neither code nor Markdown, and was left out.`, "Move it to public/ to ship it."),
      );
    else if (fileName !== "README.md") {
      const name = path
        .slice(path.indexOf("/") + 1)
        .replace(role === "code" ? CODE_EXTENSION : MARKDOWN, "")
        .normalize();
      const partner = parts.find((part) => part.name === name && !part[role]);
      if (partner) partner[role] = path;
      else parts.push({ kind, name, [role]: path });
    }
  }
  return parts;
}

/** Hooks, tools and bins: a file, or a folder with an index. Any other folder holds helpers. */
function findPrograms(tree: SourceTree, kind: PartKind, folder: string, diagnostics: Diagnostic[]): PartSource[] {
  const warnOfBuriedParts = (entries: Entry[]): void => {
    for (const { name, path, isFolder } of entries.filter((entry) => !isHelper(entry.name))) {
      if (isFolder) warnOfBuriedParts(tree.list(path));
      else if (
        CODE_EXTENSION.test(name) &&
        /export default define(Hook|Tool)\(/.test(fs.readFileSync(tree.absolute(path), "utf8"))
      ) {
        diagnostics.push(
          ignored(path, `${path} is in a subfolder, so it is not a ${kind}.`, `Move it to ${folder}/${name}.`),
        );
      }
    }
  };
  return tree.list(folder).flatMap(({ name, path, isFolder }): PartSource[] => {
    if (isHelper(name)) return [];
    if (isFolder) {
      const inside = tree.list(path);
      const index = inside.find((entry) => entry.name.replace(CODE_EXTENSION, "") === "index" && !entry.isFolder);
      if (!index) warnOfBuriedParts(inside);
      return index ? [{ kind, name, code: index.path }] : [];
    }
    if (CODE_EXTENSION.test(name)) return [{ kind, name: name.replace(CODE_EXTENSION, ""), code: path }];
    if (kind === "bin" && !MARKDOWN.test(name)) return [{ kind, name, verbatim: path }];
    if (name === "hooks.json") {
      diagnostics.push(
        ignored(
          path,
          `${path} is in one host's format, and was left out.`,
          "Move it to native/<box>/hooks/hooks.json.",
        ),
      );
    }
    return [];
  });
}

function checkNames(parts: readonly PartSource[], diagnostics: Diagnostic[]): PartSource[] {
  const seen = new Map<string, PartSource>();
  return parts.filter((part) => {
    const { kind, name } = part;
    const file = mainFile(part);
    const isProgram = kind === "hook" || kind === "tool" || kind === "bin";
    if (!name.split("/").every((step) => (isProgram ? ASCII_NAME : NAME).test(step))) {
      const fix = "Rename it, using letters, digits and hyphens.";
      diagnostics.push(error("name-invalid", `"${name}" cannot be the name of a ${kind}.`, fix, { file }));
    }
    // Some boxes join an agent's or command's folders with a hyphen.
    const key = `${kind}:${name.replaceAll("/", "-").toLowerCase()}`;
    const earlier = seen.get(key);
    if (earlier) diagnostics.push(duplicate(kind, name, mainFile(earlier), file));
    seen.set(key, earlier ?? part);
    return !earlier;
  });
}

function checkFolderNames(tree: SourceTree, root: readonly Entry[], diagnostics: Diagnostic[]): void {
  const known = [...Object.keys(PART_FOLDERS), ...OTHER_FOLDERS];
  const unknown = root.filter(({ name, isFolder }) => isFolder && !isHelper(name) && !known.includes(name));
  for (const { name } of unknown) {
    const meant = closestName(name, known);
    // Two slips apart are many innocent words, such as "books" and "roots".
    if (
      !meant ||
      meant[0] !== name[0]?.toLowerCase() ||
      (name.length < 6 && !`${meant}s`.startsWith(name.toLowerCase()) && name.length !== meant.length)
    )
      continue;
    if (root.some((entry) => entry.name === meant) && name.toLowerCase() !== meant && `${name}s` !== meant) continue;
    const fix = `Rename it to ${meant}/, or start its name with _ if it is something else.`;
    diagnostics.push(error("folder-misspelt", `The build reads ${meant}/, not ${name}/.`, fix, { file: name }));
  }
  const native = root.some(({ name, isFolder }) => isFolder && name === "native") ? tree.list("native") : [];
  for (const { name, path } of native.filter((entry) => !isHelper(entry.name) && !/^readme/i.test(entry.name))) {
    if ((BOX_NAMES as readonly string[]).includes(name)) continue;
    const fix = didYouMean(name, BOX_NAMES) ?? `The boxes are ${BOX_NAMES.join(", ")}.`;
    diagnostics.push(error("folder-misspelt", `There is no box named ${name}.`, fix, { file: path }));
  }
}

/** Finds a plugin's parts by their paths, without reading them. */
export function discoverParts(tree: SourceTree): Discovery {
  const diagnostics: Diagnostic[] = [];
  const root = tree.list("");
  checkFolderNames(tree, root, diagnostics);
  const found = Object.entries(PART_FOLDERS).flatMap(([folder, kind]) => {
    const entry = root.find(({ name }) => name === folder);
    if (!entry || !tree.mayFollow(folder) || !entry.isFolder) return [];
    if (kind === "skill") return findSkills(tree, folder, diagnostics);
    return (kind === "agent" || kind === "command" ? findProse : findPrograms)(tree, kind, folder, diagnostics);
  });
  if (found.filter(({ kind }) => kind === "skill").length > LIMITS.skills) {
    const message = "The plugin is over the limit of 1,000 skills.";
    throw new DiagnosticError(error("limit-exceeded", message, "Split it into several plugins.", { file: "skills" }));
  }
  return { parts: checkNames(found, diagnostics), root, diagnostics };
}
