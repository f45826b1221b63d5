import { type BoxName, type JsonObject, note, someOf, warning } from "@hostpack/core";
import type { FoundSkill } from "@hostpack/host-kit/read";
import { asObject, type Fit, isTrue, pruned, slug, without } from "@hostpack/host-kit/read";
import { closestName } from "@hostpack/text";
import { DEFAULT_HOSTS } from "../hosts";
import { isPartName } from "../source/discover";
import type { Draft } from "./draft";
import { type FoundProse, findProse } from "./find-prose";
import { reportHostWords, reportTranslation } from "./host-words";
import { importerOf, LENIENT_LAYOUT, ownerOf } from "./layouts";
import { markdownSource } from "./markdown";
import { addSideFiles, sideFiles } from "./side-files";

/** Frontmatter keys that the build would treat as its own options, or report as misspellings of them. */
function clashingKeys(frontmatter: JsonObject): string[] {
  return Object.keys(frontmatter).filter((key) => {
    const meant = key === "hooks" ? undefined : closestName(key, ["description", "hosts"]);
    return [...DEFAULT_HOSTS.names, "hosts", "invocation"].includes(key) || (meant && !(meant in frontmatter));
  });
}

/** Puts the part into one box as it is, at the place where that box's host looks by default. */
function keepAsItIs(draft: Draft, prose: FoundProse, box: BoxName): string {
  const { kind, name, part, folder } = prose;
  const usual = importerOf(box).partPath(kind, name);
  const written = folder ?? part.file;
  const place = written.startsWith(`${usual.split("/")[0]}/`) ? written : usual;
  const path = folder === undefined ? place : `${place}/SKILL.md`;
  const file = part.file.endsWith(".json") ? undefined : draft.tree.file(part.file);
  draft.ship([box], path, file ?? markdownSource(part.frontmatter, part.body));
  for (const [relative, side] of sideFiles(draft, prose)) draft.ship([box], `${place}/${relative}`, side);
  return `native/${box}/${path}`;
}

function sourceFrontmatter(draft: Draft, prose: FoundProse, fits: Map<BoxName, Fit>, file: string): JsonObject {
  const { kind, name, part, readings } = prose;
  const clashing = clashingKeys(part.frontmatter);
  const isRenamed = `${part.frontmatter.name}` !== name.split("/").at(-1);
  const frontmatter = without(part.frontmatter, isRenamed ? [...clashing, "name"] : clashing);
  if (clashing.length) {
    const moved = Object.fromEntries(clashing.map((key) => [key, part.frontmatter[key]]));
    frontmatter.metadata = { ...moved, ...asObject(frontmatter.metadata) };
    const message = `The build would misread ${clashing.join(", ")} in the ${kind} ${name}, so that is now under metadata.`;
    draft.diagnostics.push(note("import-adapted", message, "Nothing to do.", { file }));
  }
  if (part.description) frontmatter.description ??= part.description;
  const isHidden = (readings.get(draft.homes[0]) as FoundSkill | undefined)?.modelInvocable === false;
  if (isHidden && !isTrue(frontmatter["disable-model-invocation"])) frontmatter["disable-model-invocation"] = true;

  const boxes = draft.layouts.filter((box) => fits.has(box) && !fits.get(box)?.unfit);
  if (boxes.length < draft.layouts.length) frontmatter.hosts = boxes.map(ownerOf);
  for (const [box, { frontmatter: edits, block, changes = [], unfit }] of fits) {
    Object.assign(frontmatter, edits);
    if (unfit) continue;
    frontmatter[ownerOf(box)] = pruned(block ?? {});
    const where = { file, boxes: [box] };
    for (const change of changes) {
      const fix = `Check the ${ownerOf(box)}: block in its frontmatter.`;
      draft.diagnostics.push(warning("import-adapted", `In this box the ${kind} ${name} ${change}.`, fix, where));
    }
  }
  const aliased = boxes.filter((box) => readings.has(box) && fits.get(box)?.block?.name !== undefined);
  if (isRenamed && part.frontmatter.name !== undefined && kind !== "command") {
    const others = draft.layouts.filter((box) => boxes.includes(box) && !aliased.includes(box));
    const message = `In this box the ${kind} ${JSON.stringify(part.frontmatter.name)} is named ${name}, after its path.`;
    const fix = "To give it one name everywhere, rename the file or folder and remove name from its blocks.";
    if (others.length) draft.diagnostics.push(note("import-adapted", message, fix, { file, boxes: others }));
  }
  return frontmatter;
}

/** Why the part gets no source file, if it does not: a clause. */
function sourceFault({ kind, name, part, readings }: FoundProse, used: Set<string>): string | undefined {
  const isReadme = kind !== "skill" && /(^|\/)readme$/i.test(name);
  if (isReadme || !isPartName(name)) return "a source file of that name would not be a part";
  if (kind === "command" && !part.description && [...readings.values()].every(({ dropped }) => dropped))
    return "it has no description, and its host ignores it";
  return used.has(`${kind}:${name.replaceAll("/", "-").toLowerCase()}`) ? `another ${kind} has its name` : undefined;
}

function importPart(draft: Draft, prose: FoundProse, skills: Set<string>, used: Set<string>): void {
  const { kind, name, part, readings } = prose;
  const isDormant = readings.size === 0;
  const fault = sourceFault(prose, used);
  if (fault) {
    // The files of a part that no host loaded are placed with the files that belong to no part.
    if (isDormant) return;
    const boxes = [...readings.keys()];
    const [file] = boxes.map((box) => keepAsItIs(draft, prose, box));
    draft.taken.add(part.file);
    const fix = `If the other hosts need it, move it to ${kind}s/ under a name of its own.`;
    const message = `The ${kind} ${name} was kept as it is, for its original layout only: ${fault}.`;
    draft.diagnostics.push(note("import-scoped", message, fix, { file, boxes }));
    return;
  }
  used.add(`${kind}:${name.replaceAll("/", "-").toLowerCase()}`);
  const file = kind === "skill" ? `skills/${name}/SKILL.md` : `${kind}s/${name}.md`;
  // Only skills are in every layout, so only a missing skill means that the author left it out.
  const lacking = draft.homes.filter((box) => !readings.has(box) && (kind === "skill" || isDormant));
  const wanted = kind === "skill" && !isDormant ? draft.boxesFor([...readings.keys()]) : draft.layouts;
  const fits = new Map(
    wanted
      .filter((box) => !lacking.includes(box))
      .map((box) => {
        const { frontmatter } = part;
        const isOlder = draft.original.older?.box === box;
        return [box, importerOf(box).fit({ kind, name, frontmatter, skills, isOlder, original: readings.get(box) })];
      }),
  );
  const boxes = [...fits.keys()].filter((box) => !fits.get(box)?.unfit);
  for (const [box, { unfit }] of fits) {
    if (!unfit) continue;
    const copy = readings.has(box) && keepAsItIs(draft, prose, box);
    const message = `The ${kind} ${name} is ${copy ? `copied from ${copy} as it is` : "left out here"}: ${unfit}.`;
    const fix = copy ? "Edit both files when you change it." : "Rename it, and remove hosts from its frontmatter.";
    draft.diagnostics.push(warning("import-scoped", message, fix, { file, boxes: [box] }));
  }
  if (!isDormant) draft.taken.add(part.file);
  if (!boxes.length) return;
  if (isDormant) {
    const message = `The original's host does not load ${part.file}, so the ${kind} ${name} is only in the other boxes.`;
    const fix = `To load it everywhere, remove hosts from its frontmatter and delete its copy in native/.`;
    draft.diagnostics.push(warning("import-scoped", message, fix, { file, boxes: draft.homes }));
    for (const box of draft.homes) keepAsItIs(draft, prose, box);
    draft.taken.add(part.file);
  }
  const original = /\.(json|toml)$/.test(part.file) ? undefined : draft.tree.file(part.file)?.data;
  draft.add(file, markdownSource(sourceFrontmatter(draft, prose, fits, file), part.body, original));
  const folders = boxes.map((box): [BoxName, string] => [
    box,
    `skills/${(importerOf(box).renamesFolder && fits.get(box)?.block?.name) || name}`,
  ]);
  if (kind === "skill") addSideFiles(draft, prose, new Map(folders));
  reportHostWords(draft, prose, boxes, file);
}

/** Skills from different groups may share a folder's name. Hosts that find them go by the frontmatter's. */
function separateSkills(skills: readonly FoundProse[]): void {
  const names = new Set<string>();
  for (const skill of skills) {
    const twin = skills.find((other) => other.name === skill.name) as FoundProse;
    const sharesBox = [...skill.readings.keys()].some((box) => twin.readings.has(box));
    if (names.has(skill.name) && sharesBox) {
      const candidates = [slug(skill.part.name), slug(skill.folder?.replace(/^skills\//, "") ?? "")];
      skill.name = candidates.find((name) => name && !skills.some((other) => other.name === name)) ?? skill.name;
    }
    names.add(skill.name);
  }
}

/** In the lenient layout a skill and a command with one name hide each other. An original in that layout stays so. */
function separateCommands(draft: Draft, found: readonly FoundProse[], skills: ReadonlySet<string>): void {
  for (const command of found.filter(({ kind, name }) => kind === "command" && skills.has(name))) {
    const name = `${command.name}-command`;
    const isTaken = skills.has(name) || found.some((other) => other.kind === "command" && other.name === name);
    if (command.readings.has(LENIENT_LAYOUT) || !command.readings.size || isTaken) continue;
    if (sourceFault(command, new Set())) continue;
    const message = `The command ${command.name} is now ${name}, since a skill has its name.`;
    const fix = "Give the file a better name if you have one.";
    draft.diagnostics.push(warning("import-adapted", message, fix, { file: `commands/${name}.md` }));
    command.name = name;
  }
}

/** A skill inside another's folder travels with that one, and most hosts do not look there. */
function reportInnerSkills(draft: Draft, skills: readonly FoundProse[]): void {
  const inner = draft.original.readings[0].skills.filter(({ file }) => !skills.some(({ part }) => part.file === file));
  if (!inner.length) return;
  const message = `These skills lie inside another skill's folder, so in this box they are plain files of that skill: ${someOf(inner.map(({ name }) => name))}.`;
  const fix = "To have one listed in every host, move its folder up to skills/.";
  const boxes = draft.layouts.filter((box) => box !== draft.homes[0]);
  draft.diagnostics.push(warning("import-scoped", message, fix, { file: "skills", boxes }));
}

/** Skills, agents and commands stay Markdown, with a block for each box that needs something changed. */
export function importProse(draft: Draft): void {
  const found = findProse(draft);
  const skills = found.filter(({ kind }) => kind === "skill");
  separateSkills(skills);
  const [names, used] = [new Set(skills.map(({ name }) => name)), new Set<string>()];
  separateCommands(draft, found, names);
  for (const prose of found) importPart(draft, prose, names, used);
  reportInnerSkills(draft, skills);
  reportTranslation(draft, found);
}
