import { type Diagnostic, DiagnosticError, error, LIMITS, PART_KINDS } from "@hostpack/core";
import { closestName } from "@hostpack/text";
import { PART_LOADERS, SHARED_FOLDERS, SOURCE_FOLDERS } from "../parts/index";
import type { PartSource } from "../parts/part-kind";
import { duplicatePart, mainFile } from "../parts/part-kind";
import { isHelper } from "./paths";
import type { Entry, SourceTree } from "./source-tree";

export interface Discovery {
  parts: PartSource[];
  /** The root's entries. */
  root: Entry[];
  diagnostics: Diagnostic[];
}

const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.-]*$/u;
/** What MCP allows in a tool's name, and what is safe in a shell command. */
const ASCII_NAME = /^[a-z\d][\w.-]*$/i;

/** Whether a skill, agent or command can have this name. */
export function isPartName(name: string): boolean {
  return name.split("/").every((step) => NAME.test(step));
}

/** Reports the names that no part can have, and leaves out a part whose name an earlier one has. */
export function checkNames(parts: readonly PartSource[], diagnostics: Diagnostic[]): PartSource[] {
  const seen = new Map<string, PartSource>();
  return parts.filter((part) => {
    const { kind, name } = part;
    const file = mainFile(part);

    if (!name.split("/").every((step) => (PART_LOADERS[kind].hasAsciiName ? ASCII_NAME : NAME).test(step))) {
      const fix = "Rename it, using letters, digits and hyphens.";
      diagnostics.push(error("name-invalid", `"${name}" cannot be the name of a ${kind}.`, fix, { file }));
    }
    // Some boxes join an agent's or command's folders with a hyphen.
    const key = `${kind}:${name.replaceAll("/", "-").toLowerCase()}`;
    const earlier = seen.get(key);
    if (earlier) diagnostics.push(duplicatePart(kind, name, mainFile(earlier), file));
    seen.set(key, earlier ?? part);
    return !earlier;
  });
}

function checkFolderNames(root: readonly Entry[], diagnostics: Diagnostic[]): void {
  const unknown = root.filter(({ name, isFolder }) => isFolder && !isHelper(name) && !SOURCE_FOLDERS.includes(name));
  for (const { name } of unknown) {
    const meant = closestName(name, SOURCE_FOLDERS);
    // Allowing two wrong letters would match too many unrelated words, such as "books" and "roots".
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
}

/** Finds a plugin's parts by their paths, without reading them. */
export function discoverParts(tree: SourceTree): Discovery {
  const diagnostics: Diagnostic[] = [];
  const root = tree.list("");
  checkFolderNames(root, diagnostics);
  const found = PART_KINDS.flatMap((kind) => {
    const { folder, find } = PART_LOADERS[kind];
    const entry = root.find(({ name }) => name === folder);
    if (!entry || !(SHARED_FOLDERS.includes(folder) || tree.mayFollow(folder)) || !entry.isFolder) return [];
    return find(tree, kind, folder, diagnostics);
  });
  if (found.filter(({ kind }) => kind === "skill").length > LIMITS.skills) {
    const message = "The plugin is over the limit of 1,000 skills.";
    throw new DiagnosticError(error("limit-exceeded", message, "Split it into several plugins.", { file: "skills" }));
  }
  return { parts: checkNames(found, diagnostics), root, diagnostics };
}
