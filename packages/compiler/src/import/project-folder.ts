import fs from "node:fs";
import path from "node:path";
import { type BoxFile, compareText, type Diagnostic, note, warning } from "@hostpack/core";
import { FileTree, findMarkdown, type ProjectLayout } from "@hostpack/host-kit/read";
import { readFolder } from "../open/read-folder";
import type { Given } from "./draft";
import { IMPORTERS } from "./layouts";

/** A host's folder in a project, such as `.claude/`. */
export interface ProjectFolder {
  layout: ProjectLayout;
  project: string;
  /** False when the host's folder was given, and not the project. */
  isWhole: boolean;
}

/** The folder that `dir` is or holds, if that has any parts. */
export function findProjectFolder(dir: string): ProjectFolder | undefined {
  for (const layout of IMPORTERS.flatMap(({ project }) => project ?? [])) {
    const isWhole = path.basename(dir) !== layout.folder;
    const project = isWhole ? dir : path.dirname(dir);
    if (layout.parts.some((part) => fs.existsSync(path.join(project, layout.folder, part))))
      return { layout, project, isWhole };
  }
  return undefined;
}

function isMentioned(entry: string, files: readonly BoxFile[], { folder }: ProjectLayout): boolean {
  return files.some(({ data }) => [folder, ".."].some((start) => Buffer.from(data).includes(`${start}/${entry}`)));
}

/** Reads only the parts and what they name, since such a folder also holds a person's history and keys. */
export function readProjectFolder({ layout, project, isWhole }: ProjectFolder, diagnostics: Diagnostic[]): Given {
  const { folder, parts, personal, beside, instructions } = layout;
  const entries = fs.readdirSync(path.join(project, folder)).sort(compareText);
  const wanted = new Set(parts);
  const readWanted = () => readFolder(path.join(project, folder), project, (name) => wanted.has(name));
  let inside = readWanted();
  const outside = readFolder(project, project, (name) => isWhole && beside.includes(name)).files;
  for (;;) {
    const unread = entries.filter((entry) => !wanted.has(entry) && !personal.test(entry));
    const named = unread.filter((entry) => isMentioned(entry, [...inside.files, ...outside], layout));
    if (!named.length) break;
    for (const entry of named) wanted.add(entry);
    inside = readWanted();
  }

  const left = [
    ...entries.filter((entry) => !wanted.has(entry)).map((entry) => `${folder}/${entry}`),
    ...[...instructions, ...(isWhole ? [] : beside)].filter((name) => fs.existsSync(path.join(project, name))),
  ];
  if (left.length) {
    const message = `These belong to the project or to a person, and were not copied: ${left.join(", ")}.`;
    const fix = "Put instructions that suit every project into rules/, and servers into the config.";
    diagnostics.push(warning("import-left-out", message, fix));
  }
  if (isWhole) {
    const message = `There is no manifest, so only ${[`${folder}/`, ...beside].join(" and ")} were read, and nothing else of the project.`;
    diagnostics.push(note("import-adapted", message, "For parts in another folder, import that folder."));
  }
  const files = layout.asPlugin([...inside.files, ...outside], diagnostics);
  const plugin = { ...inside, name: path.basename(project), files };
  return { files: plugin, projectRules: findMarkdown(new FileTree(plugin), ["rules"]) };
}
