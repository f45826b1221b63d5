import { type Plugin, type Reference, type Skill, unsupported } from "@hostpack/core";
import type { Packing } from "@hostpack/host-kit";
import {
  addSkillFolder,
  fullDescription,
  MAX_DESCRIPTION,
  relativeName,
  renderBody,
  reportUnusedKeys,
  standardKeys,
  type TextDialect,
} from "@hostpack/host-kit";
import { nameInBox } from "./pack-extension";

export const SKILL_NAME = /^(?=.{1,64}$)[a-z\d]+(-[a-z\d]+)*$/;

/** Each host prefixes names in its own way, so this wording uses none of their spellings. */
export function neutralName(plugin: Plugin, { to, name }: Reference): string {
  return to === "tool" ? `${name} (on the MCP server ${plugin.server.name})` : nameInBox(plugin, to, name);
}

function checkRules(packing: Packing, skill: Skill, name: string, description: string): void {
  if (!SKILL_NAME.test(name)) {
    const message = `The Agent Skills standard does not allow the name "${name}".`;
    packing.error(
      "name-invalid",
      skill.file,
      message,
      "Name the folder with up to 64 lower-case letters, digits and single hyphens, or set copilot: { name }.",
    );
    packing.covers("skill-breaks-spec", skill.file);
  }
  const { length } = [...description];
  if (length > MAX_DESCRIPTION) {
    const message = `The description of ${skill.name}${skill.whenToUse ? ", with whenToUse," : ""} has ${length} characters; the Agent Skills standard allows 1,024.`;
    packing.error(
      "description-too-long",
      skill.file,
      message,
      "Shorten it, or give this box its own in copilot: { description }.",
    );
  }
}

function reportOptions(packing: Packing, skill: Skill): void {
  if (skill.invocation === "user") {
    const why = unsupported(
      "the key that hides a skill is outside the Agent Skills standard, so the model can pick it too",
    );
    packing.report(skill, why, { option: 'invocation: "user"' });
  }
  if (skill.invocation === "model") {
    packing.report(skill, unsupported("the user can always name a skill"), {
      option: 'invocation: "model"',
      everyReader: true,
    });
  }
  if (skill.allowedTools) {
    packing.report(skill, unsupported("the standard has no names for tools"), {
      option: "allowedTools",
      everyReader: true,
    });
  }
}

export function packSkills(skills: Skill[], packing: Packing): void {
  const { plugin } = packing;
  const dialect: TextDialect = {
    everyReader: true,
    name: (reference, part) => relativeName(reference, part, plugin) ?? neutralName(plugin, reference),
  };
  for (const skill of skills) {
    const body = renderBody(packing, skill, dialect);
    const description = fullDescription(packing, skill, body);
    const name = nameInBox(plugin, "skill", skill.name);
    checkRules(packing, skill, name, description);
    reportOptions(packing, skill);
    const granted = skill.frontmatter["allowed-tools"];
    const allowedTools = granted
      ? [granted]
          .flat()
          .join(" ")
          .replace(/,\s*(?![^(]*\))/g, " ")
      : undefined;
    const frontmatter = {
      name,
      description,
      ...standardKeys(skill),
      "allowed-tools": allowedTools || undefined,
    };
    reportUnusedKeys(packing, skill, frontmatter);
    addSkillFolder(packing, name, skill, frontmatter, body);
  }
}
