import {
  type Command,
  emulated,
  type Piece,
  type Plugin,
  type ProsePart,
  type Reference,
  unsupported,
} from "@hostpack/core";
import {
  addSkillFolder,
  type Emitters,
  flatName,
  fullDescription,
  type Packing,
  relativeName,
  renderBody,
  reportUnusedKeys,
  standardKeys,
  toolLimit,
} from "@hostpack/host-kit";
import { writeMarkdown } from "@hostpack/text";
import { facts } from "./facts";

/** An agent becomes a skill, and takes a suffix where a skill has its name. */
function agentSkill({ skills }: Plugin, name: string): string {
  const flat = flatName(name);
  return skills.some((skill) => skill.name === flat) ? `${flat}-agent` : flat;
}

export function piName(plugin: Plugin, { to, name }: Reference): string {
  if (to === "tool") return facts.mcpToolName(plugin.name, plugin.server.name, name);
  if (to === "command") return `/${flatName(name)}`;
  return to === "agent" ? agentSkill(plugin, name) : name;
}

function textOf(packing: Packing, part: ProsePart): string {
  const { plugin } = packing;
  return renderBody(packing, part, {
    // Bins are on PATH.
    name: (reference) => (reference.to !== "bin" && relativeName(reference, part, plugin)) || piName(plugin, reference),
  });
}

function addSkill(packing: Packing, part: ProsePart, name: string, { hidden = false, preamble = "" }): void {
  const body = textOf(packing, part);
  const frontmatter = {
    name,
    description: fullDescription(packing, part, body),
    "disable-model-invocation": hidden || undefined,
    ...standardKeys(part),
  };
  reportUnusedKeys(packing, part, { ...frontmatter, tools: part.kind === "agent" || undefined });
  addSkillFolder(packing, name, part, frontmatter, preamble + body);
}

/** Pi 1.10.0 has no escape. It fills a template in one pass, so the default of an argument that nobody gives is one. */
function escapeLiteral(text: string): string {
  return text.replace(/\$(?=\{?(\d|@|ARGUMENTS))/g, () => "${9999:-$}");
}

/** The command's pieces, with its arguments as Pi writes them. */
function withArguments({ body, arguments: names }: Command): Piece[] {
  return (body.pi ?? []).map((piece) => {
    if (typeof piece === "string") return escapeLiteral(piece);
    if (piece.kind !== "argument") return piece;
    if (!piece.name) return "$ARGUMENTS";
    // In braces, since a digit may follow.
    return names.includes(piece.name) ? `\${${names.indexOf(piece.name) + 1}:-}` : piece;
  });
}

export const proseEmitters: Emitters = {
  skill(skills, packing) {
    for (const skill of skills) {
      addSkill(packing, skill, skill.name, { hidden: skill.invocation === "user" });
      if (skill.invocation === "model")
        packing.report(skill, unsupported("the user can always name a skill"), { option: 'invocation: "model"' });
    }
  },
  agent(agents, packing) {
    for (const agent of agents) {
      const name = agentSkill(packing.plugin, agent.name);
      addSkill(packing, agent, name, {
        preamble: `Take the role below yourself, until its task is done.${toolLimit(packing, agent)}\n\n`,
      });
      packing.report(agent, emulated(`it becomes the skill ${name}, since there are no subagents`));
    }
  },
  command(commands, packing) {
    for (const command of commands) {
      const body = textOf(packing, { ...command, body: { pi: withArguments(command) } });
      const frontmatter = {
        description: fullDescription(packing, command, body),
        "argument-hint":
          command.frontmatter["argument-hint"] ?? (command.arguments.map((name) => `<${name}>`).join(" ") || undefined),
      };
      reportUnusedKeys(packing, command, frontmatter);
      // Pi drops what the user typed unless the text has a place for it.
      const rest = /\$\{?(?!9999)(\d|@|ARGUMENTS)/.test(body) ? "" : "\n$ARGUMENTS\n";
      packing.addText(`prompts/${flatName(command.name)}.md`, writeMarkdown(frontmatter, body + rest), command.file);
    }
  },
};
