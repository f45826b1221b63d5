import { posix } from "node:path";
import {
  type Agent,
  emulated,
  type Plugin,
  type ProsePart,
  type Reference,
  type Skill,
  someOf,
  unsupported,
} from "@hostpack/core";
import type { Emitters, Packing } from "@hostpack/host-kit";
import {
  addSkillFolder,
  blockName,
  flatName,
  fullDescription,
  relativeName,
  renderBody,
  reportUnusedKeys,
  standardKeys,
  type TextDialect,
  toolLimit,
} from "@hostpack/host-kit";
import { facts } from "./facts";
import { addSkillMetadata } from "./pack-shared";

export const MAX_SKILL_NAME = 64;

/** Agents and commands become skills, and take their kind as a suffix where a name is taken. */
function skillFolder({ skills, agents }: Plugin, kind: string, name: string): string {
  const flat = flatName(name);
  const earlier = kind === "skill" ? [] : kind === "agent" ? skills : [...skills, ...agents];
  return earlier.some((part) => flatName(part.name) === flat) ? `${flat}-${kind}` : flat;
}

function skillName(plugin: Plugin, kind: string, name: string): string {
  return blockName(plugin, "codex", kind, name) ?? skillFolder(plugin, kind, name);
}

export function codexName(plugin: Plugin, { to, name }: Reference): string {
  if (to === "tool") return facts.mcpToolName(plugin.name, plugin.server.name, name);
  return `${to === "command" ? "$" : ""}${plugin.name}:${skillName(plugin, to, name)}`;
}

function agentPreamble(packing: Packing, agent: Agent): string {
  return `This is the role of a subagent. Start one with the text below and the task, or take the role yourself if you cannot.${toolLimit(packing, agent)}\n\n`;
}

function addAsSkill(
  packing: Packing,
  part: ProsePart,
  hidden: boolean,
  preamble: (body: string) => string,
  used = {},
): string {
  const { plugin } = packing;
  const dialect: TextDialect = {
    name: (reference) => relativeName(reference, part, plugin) ?? codexName(plugin, reference),
  };
  const name = skillName(plugin, part.kind, part.name);
  if (name.length > MAX_SKILL_NAME) {
    const message = `Codex skips a skill whose name is over ${MAX_SKILL_NAME} characters, as ${name} is.`;
    packing.error("name-invalid", part.file, message, "Shorten it, or give this host its own in codex: { name }.");
  }
  const body = renderBody(packing, part, dialect);
  const frontmatter = { name, description: fullDescription(packing, part, body), ...standardKeys(part) };
  reportUnusedKeys(packing, part, { ...frontmatter, ...used });
  const folder = skillFolder(plugin, part.kind, part.name);
  addSkillFolder(packing, folder, part, frontmatter, preamble(body) + body);
  addSkillMetadata(packing, folder, part, hidden);
  return name;
}

/** In its own layout 0.177.3 looks for skills inside skills, but not in a hidden folder. */
function reportNestedSkills({ name, file, files }: Skill, packing: Packing): void {
  const nested = files.map(({ path }) => path).filter((path) => /^(?:[^./][^/]*\/)+SKILL\.md$/.test(path));
  if (nested.length === 0) return;
  const message = `The skill ${name} holds ${someOf(nested)}, which Codex takes for a second skill.`;
  packing.warn("skill-nested", file, message, "Rename that file, or move it out of the skill.");
  for (const path of nested) {
    for (const code of ["name-repeated", "descriptions-alike"] as const)
      packing.covers(code, posix.join(posix.dirname(file), path));
  }
}

export const proseEmitters: Emitters = {
  skill(skills, packing) {
    for (const skill of skills) {
      addAsSkill(packing, skill, skill.invocation === "user", () => "");
      reportNestedSkills(skill, packing);
      if (skill.invocation === "model") {
        packing.report(skill, unsupported("the user can always name a skill"), { option: 'invocation: "model"' });
      }
      if (skill.allowedTools)
        packing.report(skill, unsupported("a skill cannot grant tools"), { option: "allowedTools" });
    }
  },
  agent(agents, packing) {
    const { plugin } = packing;
    for (const agent of agents) {
      const name = addAsSkill(packing, agent, false, () => agentPreamble(packing, agent), { tools: true });
      packing.report(
        agent,
        emulated(`it becomes the skill ${plugin.name}:${name}, since a plugin cannot add subagents`),
      );
    }
  },
  command(commands, packing) {
    const { plugin } = packing;
    for (const command of commands) {
      const explainArguments = (body: string): string =>
        command.file.endsWith(".md") && /\$ARGUMENTS\b/.test(body)
          ? "Below, $ARGUMENTS stands for what the user wrote with this request.\n\n"
          : "";
      const name = addAsSkill(packing, command, true, explainArguments);
      packing.report(command, emulated(`it becomes a skill that the user starts with $${plugin.name}:${name}`));
    }
  },
};
