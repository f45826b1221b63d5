import { NATIVE, type Plugin, type Reference, type Skill, unsupported } from "@hostpack/core";
import { codex } from "../codex/host";
import { addSkillMetadata } from "../codex/pack-shared";
import { copilot } from "../copilot/host";
import { nameInBox } from "../copilot/pack-extension";
import { type Dialect, relativeName, renderBody } from "../packing/body";
import type { Packing } from "../packing/packing";
import { addSkillFolder, fullDescription, MAX_DESCRIPTION, reportUnusedKeys, standardKeys } from "../packing/skills";

export const SKILL_NAME = /^(?=.{1,64}$)[a-z\d]+(-[a-z\d]+)*$/;
/** Codex 0.177.3 cuts a skill here, in this layout only. */
const CODEX_SKILL_BYTES = 8000;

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
    packing.report(copilot, skill, why, { option: 'invocation: "user"' });
  }
  if (skill.invocation === "model") {
    packing.reportToReaders(skill, unsupported("the user can always name a skill"), { option: 'invocation: "model"' });
  }
  if (skill.allowedTools) {
    packing.reportToReaders(skill, unsupported("the standard has no names for tools"), { option: "allowedTools" });
  }
}

export function packSkills(packing: Packing): void {
  const { plugin, box } = packing;
  const dialect: Dialect = {
    readers: box.readers,
    name: (reference, part) =>
      ["bin", "file", "script"].includes(reference.to) ? relativeName(reference, part) : neutralName(plugin, reference),
  };
  for (const skill of plugin.skills) {
    packing.reportToReaders(skill, NATIVE);
    const body = renderBody(packing, skill, dialect);
    const description = fullDescription(packing, skill, copilot, body);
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
    reportUnusedKeys(packing, skill, [copilot], frontmatter);
    const bytes = addSkillFolder(packing, name, skill, frontmatter, body);
    addSkillMetadata(packing, name, skill, skill.invocation === "user");
    if (bytes > CODEX_SKILL_BYTES) {
      const message = `The skill ${skill.name} has ${bytes} bytes; from this box ${codex.title} cuts it at 8,000.`;
      packing.warn(
        "skill-truncated",
        skill.file,
        message,
        "Move detail into side files, or have Codex users install the codex box.",
      );
    }
  }
}
