import { posix } from "node:path";
import type { FoundSkill } from "@hostpack/host-kit/read";
import { asObject, asText, atKey, type Report } from "@hostpack/host-kit/read";

const KEYS = ["name", "description", "license", "compatibility", "metadata", "allowed-tools"];
const LONGEST_DESCRIPTION = 1024;

/** The Agent Skills specification, which Agent Plugins 1.0.0 makes binding: a host may skip a skill that breaks it. */
export function checkStandardSkill(skill: FoundSkill, report: Report): void {
  const { name, license = "", compatibility = "-", metadata = {}, "allowed-tools": tools = "" } = skill.frontmatter;
  const breaks = (key: string, rule: string): void =>
    report.error(
      "skill-breaks-spec",
      `Agent Skills requires that \`${key}\` ${rule}.`,
      "Correct it: a host may skip the skill.",
      atKey(skill, key),
    );

  const folder = posix.basename(skill.folder);
  if (name !== folder) breaks("name", `be the folder's name, "${folder}"`);
  else if (!/^[a-z0-9]+(?:-[a-z0-9]+)*$/.test(name) || name.length > 64)
    breaks("name", "be up to 64 lower-case letters, digits and single hyphens");

  const length = [...(asText(skill.frontmatter.description) ?? "").trim()].length;
  if (length === 0) breaks("description", "be given");
  if (length > LONGEST_DESCRIPTION) {
    const message = `The description has ${length} characters; Agent Skills allows 1,024.`;
    report.error(
      "description-too-long",
      message,
      "Shorten it, and put when to use it first.",
      atKey(skill, "description"),
    );
  }
  if (typeof license !== "string") breaks("license", "be text");
  if (typeof compatibility !== "string" || !compatibility || [...compatibility].length > 500)
    breaks("compatibility", "have 1 to 500 characters");
  if (typeof tools !== "string") breaks("allowed-tools", "be one string of names with spaces between them");
  const values = asObject(metadata);
  if (!values || Object.values(values).some((value) => typeof value !== "string"))
    breaks("metadata", "map names to strings");

  for (const key of Object.keys(skill.frontmatter)) {
    // The one key outside the specification that a host of this layout honours, and that nothing else can stand in for.
    if (KEYS.includes(key) || key === "disable-model-invocation") continue;
    report.warning(
      "frontmatter-key-ignored",
      `Agent Skills has no \`${key}\` key.`,
      "Remove it, or move it under `metadata`.",
      atKey(skill, key),
    );
  }
}
