import { posix } from "node:path";
import type { BoxName } from "@hostpack/core";
import type { FoundMarkdown, FoundSkill, HostView } from "@hostpack/host-kit/read";
import { declaredParts, type ProseKind, slug } from "@hostpack/host-kit/read";
import type { Draft } from "./draft";
import { importerOf, LENIENT_LAYOUT } from "./layouts";

/** One skill, agent or command of the original, however many layouts have it. */
export interface FoundProse {
  kind: ProseKind;
  /** The name that its path will give it. */
  name: string;
  part: FoundMarkdown;
  /** A skill's folder in the original. */
  folder?: string;
  /** How each layout that has it reads it. Empty for a part that lies where none of the original's hosts looks. */
  readings: Map<BoxName, FoundMarkdown>;
}

/** A skill inside another's folder, which only some hosts find. It travels among the other's side files. */
export function isInnerSkill({ folder }: FoundSkill, all: readonly FoundSkill[]): boolean {
  return all.some((outer) => outer.folder !== "." && folder.startsWith(`${outer.folder}/`) && !outer.tooDeep);
}

function pathName(kind: ProseKind, part: FoundMarkdown): string {
  if (kind === "skill") {
    const { folder } = part as FoundSkill;
    // Claude Code 2.1.358 spells the blanks in a folder's name as hyphens.
    return folder === "." ? slug(part.name) || "skill" : posix.basename(folder).replace(/\s+/g, "-");
  }
  const { name } = part.frontmatter;
  if (kind === "command" || typeof name !== "string" || !part.name.endsWith(name))
    return part.name.replace(/\.(?:mdc|markdown)$/i, "").replaceAll(":", "/");
  const own = posix.basename(part.file).replace(/(\.agent)?\.(?:mdc?|markdown)$/i, "");
  return (part.name.slice(0, part.name.length - name.length) + own).replaceAll(":", "/");
}

function proseOf(reading: HostView): [ProseKind, FoundMarkdown][] {
  const { skills, agents, commands } = declaredParts(reading);
  // A host may list a folder inside a skill as a skill of its own; it then needs a folder of its own.
  const isListed = ({ folder }: FoundSkill): boolean => {
    const listed = [reading.manifest?.value.skills].flat();
    return listed.some((path) => typeof path === "string" && posix.relative(`/${path}`, `/${folder}`) === "");
  };
  return [
    ...skills
      .filter((skill) => !isInnerSkill(skill, skills) || isListed(skill))
      .map((skill): [ProseKind, FoundMarkdown] => ["skill", skill]),
    ...agents.map((agent): [ProseKind, FoundMarkdown] => ["agent", agent]),
    ...commands.map((command): [ProseKind, FoundMarkdown] => ["command", command]),
  ];
}

/** The original's skills, agents and commands: those that load first. */
export function findProse(draft: Draft): FoundProse[] {
  const found = new Map<string, FoundProse>();
  const add = (kind: ProseKind, part: FoundMarkdown, box?: BoxName): void => {
    const name = pathName(kind, part).normalize();
    const key = [kind, part.file, kind === "command" ? name : ""].join("\0");
    const prose = found.get(key) ?? { kind, name, part, folder: (part as FoundSkill).folder, readings: new Map() };
    if (box && !(part as FoundSkill).tooDeep) prose.readings.set(box, part);
    found.set(key, prose);
  };
  for (const box of draft.homes) {
    for (const [kind, part] of proseOf(draft.readingOf(box) as HostView)) add(kind, part, box);
  }
  // Authors put agents and commands beside a layout that has none; the other boxes can use them.
  if (!draft.homes.includes(LENIENT_LAYOUT)) {
    const [lenient] = importerOf(LENIENT_LAYOUT).read({ ...draft.original.files, entry: undefined });
    for (const [kind, part] of proseOf(lenient as HostView)) if (kind !== "skill" && part.description) add(kind, part);
  }
  return [...found.values()].sort((a, b) => Number(b.readings.size > 0) - Number(a.readings.size > 0));
}
