import type { Diagnostic, PartKind, Skill } from "@hostpack/core";
import * as z from "zod/mini";
import type { Loading } from "../load/loading";
import { argumentNames, hostOptions, perHostSet, prose, selectors, text, texts } from "../load/option-schemas";
import { CODE_EXTENSION, isHelper } from "../source/paths";
import type { SourceTree } from "../source/source-tree";
import type { PartLoader, PartSource } from "./part-kind";
import { duplicatePart, ignoredFile } from "./part-kind";
import { loadProse } from "./prose";

const skillOptions = perHostSet((hosts) =>
  z.strictObject({
    ...prose,
    ...hostOptions(hosts, "skill"),
    whenToUse: z.optional(text),
    invocation: z.optional(z.enum(["model", "user", "both"])),
    arguments: argumentNames,
    allowedTools: z.optional(selectors),
    evals: z.optional(z.strictObject({ shouldFire: z.optional(texts), shouldNotFire: z.optional(texts) })),
  }),
);

function findSkills(tree: SourceTree, kind: PartKind, folder: string, diagnostics: Diagnostic[]): PartSource[] {
  return tree.list(folder).flatMap((entry): PartSource[] => {
    if (isHelper(entry.name)) return [];
    if (!entry.isFolder) {
      if (/^readme/i.test(entry.name)) return [];
      const fix = "A skill is a folder with skill.ts or SKILL.md in it. Start the name with _ if this is not a skill.";
      diagnostics.push(ignoredFile(entry.path, `${entry.path} belongs to no skill, and was left out.`, fix));
      return [];
    }
    const inside = tree.list(entry.path);
    const [code, markdown] = [/^skill\.[cm]?[jt]s$/i, /^skill\.md(\.hbs)?$/i].map((pattern) => {
      const [first, second] = inside.filter(({ name, isFolder }) => !isFolder && pattern.test(name));
      if (first && second) diagnostics.push(duplicatePart("skill", entry.name, first.path, second.path));
      return first?.path;
    });
    if (!code && !markdown) return findSkills(tree, kind, entry.path, diagnostics);
    const scriptsFolder = inside.find(({ name, isFolder }) => isFolder && name === "scripts");
    const scripts = (scriptsFolder ? tree.list(scriptsFolder.path) : [])
      .filter(({ name, isFolder }) => !isFolder && /\.[cm]?ts$/.test(name) && !isHelper(name))
      .map(({ path }) => path);
    return [{ kind, name: entry.name.normalize(), code, markdown, folder: entry.path, scripts }];
  });
}

async function loadSkill(loading: Loading, source: PartSource): Promise<Skill | undefined> {
  const { folder = "", scripts = [], code, markdown } = source;
  const ownFiles = [code, markdown, ...scripts];
  // The code's helpers and the template's partials are source files. Every other file ships with the skill.
  const travels = (relative: string): boolean =>
    !ownFiles.includes(`${folder}/${relative}`) &&
    !/^(scripts\/)?(_[^/]*\.([cm]?ts|hbs)|[^/]*\.test\.[cm]?ts)$/.test(relative);
  const files = loading.tree.shipFolder(folder, travels);
  const loaded = await loadProse(loading, source, skillOptions(loading.hosts));
  if (!loaded) return undefined;
  const { whenToUse, invocation = "both", allowedTools, evals } = loaded.options;
  const names = scripts.map((file) => file.slice(file.lastIndexOf("/") + 1).replace(CODE_EXTENSION, ""));
  const scriptPaths = Object.fromEntries(names.map((name) => [name, `scripts/${name}.cjs`]));
  return { kind: "skill", ...loaded.part, whenToUse, invocation, allowedTools, evals, files, scripts: scriptPaths };
}

export const skills: PartLoader<"skill"> = {
  folder: "skills",
  find: findSkills,
  programs: ({ scripts = [] }) => scripts,
  load: loadSkill,
};
