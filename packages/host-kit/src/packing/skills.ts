import { isObject, type JsonObject, type ProsePart, type Skill, unsupported } from "@hostpack/core";
import { writeMarkdown } from "@hostpack/text";
import type { Packing } from "./packing";

export const MAX_DESCRIPTION = 1024;

/** Writes `skills/<name>/` and returns the size of its SKILL.md in bytes. */
export function addSkillFolder(
  packing: Packing,
  name: string,
  part: ProsePart,
  frontmatter: JsonObject,
  body: string,
): number {
  const text = writeMarkdown(frontmatter, body);
  packing.addText(`skills/${name}/SKILL.md`, text, part.file);
  for (const file of part.kind === "skill" ? (part as Skill).files : []) {
    packing.files.push({ ...file, path: `skills/${name}/${file.path}` });
  }
  return Buffer.byteLength(text);
}

/** For a host that refuses a part without a description, and has no field for `whenToUse`. */
export function fullDescription(packing: Packing, part: ProsePart, body: string): string {
  const own = part.blocks[packing.host.name]?.description;
  if (typeof own === "string") return own;
  const written = [part.description, (part as Skill).whenToUse].filter(Boolean).join(" ");
  if (written) return written;
  const message = `The ${part.kind} ${part.name} has no description, so its first line is used as one.`;
  packing.warn("description-missing", part.file, message, "Add description: to its frontmatter.");
  const firstLine = body.split("\n").find((line) => /\p{L}/u.test(line)) ?? part.name;
  return [...firstLine.replace(/^[#\s]+/, "").trim()].slice(0, 200).join("");
}

/** The optional keys of the Agent Skills standard, in the shapes that it demands. */
export function standardKeys({ frontmatter }: ProsePart): JsonObject {
  const { license, compatibility, metadata } = frontmatter;
  const asText = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));
  const entries = isObject(metadata) ? Object.entries(metadata).map(([key, value]) => [key, asText(value)]) : undefined;
  return {
    license: license ? asText(license) : undefined,
    compatibility: compatibility ? [...asText(compatibility)].slice(0, 500).join("") : undefined,
    metadata: entries && Object.fromEntries(entries),
  };
}

/** Reports the frontmatter keys of a Markdown part that this box does not write. */
export function reportUnusedKeys(packing: Packing, part: ProsePart, written: JsonObject): void {
  const unused = Object.keys(part.frontmatter).filter((key) => written[key] === undefined);
  if (!unused.length) return;
  const why = unsupported("it does not read such frontmatter, so the box leaves it out");
  packing.report(part, why, { option: unused.join(", ") });
}

/** Warns where a host offers skills and commands in one list. */
export function reportShadowedCommands(packing: Packing, nameOf = (part: ProsePart): string => part.name): void {
  const skills = new Set(packing.plugin.skills.map(nameOf));
  for (const { name, file } of packing.plugin.commands.filter((command) => skills.has(nameOf(command)))) {
    const message = `In ${packing.host.title} skills and commands share their names, so the skill and the command named ${name} clash and one hides the other.`;
    packing.warn("name-shadowed", file, message, "Rename one of them.");
  }
}
