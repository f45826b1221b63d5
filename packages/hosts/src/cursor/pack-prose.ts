import {
  type Agent,
  emulated,
  type JsonObject,
  type Plugin,
  type ProsePart,
  type Reference,
  ROOT_MARK,
  type Skill,
  unsupported,
} from "@hostpack/core";
import {
  addSkillFolder,
  binCommand,
  type Emitters,
  flatName,
  fullDescription,
  type Packing,
  renderBody,
  reportShadowedCommands,
  reportUnusedKeys,
  scriptCommand,
  standardKeys,
} from "@hostpack/host-kit";
import { writeMarkdown } from "@hostpack/text";
import { ROOT, serverName } from "./layout";

/** Cursor's service decides how the model sees a tool, so the text gives the two names that the client sends it. */
export function cursorName(plugin: Plugin, { to, name }: Reference, root = ROOT_MARK): string {
  if (to === "tool") return `${name} (on the MCP server ${serverName(plugin.name, plugin.server.name)})`;
  if (to === "bin") return binCommand(plugin, name, root);
  return to === "command" ? `/${flatName(name)}` : flatName(name);
}

/** The root is filled in for a skill. Nothing shows that for any other text. */
function bodyOf(packing: Packing, part: ProsePart): string {
  const folder = `${ROOT}/skills/${part.name}`;
  return renderBody(packing, part, {
    pathless: part.kind !== "skill",
    name(reference) {
      if (reference.to === "script") return scriptCommand(part as Skill, reference.name, folder);
      return reference.to === "file" ? `${folder}/${reference.name}` : cursorName(packing.plugin, reference, ROOT);
    },
  });
}

function addMarkdown(packing: Packing, part: ProsePart, extra: JsonObject = {}): void {
  const [name, body] = [flatName(part.name), bodyOf(packing, part)];
  const frontmatter = { name, description: fullDescription(packing, part, body), ...extra };
  reportUnusedKeys(packing, part, frontmatter);
  packing.addText(`${part.kind}s/${name}.md`, writeMarkdown(frontmatter, body), part.file);
}

/** SDK 1.5.3 drops an agent's `tools`. The only limit that it takes is `readonly`. */
function isReadonly(packing: Packing, agent: Agent): boolean | undefined {
  const own = agent.blocks.cursor?.readonly as boolean | undefined;
  if (!agent.tools) return own;
  const onlyReads = agent.tools.every((each) => each === "read" || each === "search");
  const support =
    (own ?? onlyReads)
      ? emulated("the agent is read-only, and may use any tool that changes nothing")
      : unsupported("the agent gets every tool");
  packing.report(agent, support, { option: "tools" });
  return own ?? (onlyReads || undefined);
}

export const proseEmitters: Emitters = {
  skill(skills, packing) {
    for (const skill of skills) {
      const body = bodyOf(packing, skill);
      const frontmatter = {
        name: skill.name,
        description: fullDescription(packing, skill, body),
        "disable-model-invocation": skill.invocation === "user" || undefined,
        ...standardKeys(skill),
      };
      if (skill.invocation === "model")
        packing.report(skill, unsupported("the user can always name a skill"), { option: 'invocation: "model"' });
      if (skill.allowedTools)
        packing.report(skill, unsupported("a skill cannot grant tools"), { option: "allowedTools" });
      reportUnusedKeys(packing, skill, frontmatter);
      addSkillFolder(packing, skill.name, skill, frontmatter, body);
    }
  },
  agent(agents, packing) {
    for (const agent of agents) {
      const { model, background } = agent.blocks.cursor ?? {};
      addMarkdown(packing, agent, { model, readonly: isReadonly(packing, agent), is_background: background });
    }
  },
  command(commands, packing) {
    for (const command of commands) addMarkdown(packing, command);
    reportShadowedCommands(packing, ({ name }) => flatName(name));
  },
  rule(rules, packing) {
    for (const rule of rules) {
      const { description, paths } = rule;
      const frontmatter = { description: description || undefined, globs: paths, alwaysApply: !paths };
      packing.addText(`rules/${flatName(rule.name)}.mdc`, writeMarkdown(frontmatter, bodyOf(packing, rule)), rule.file);
    }
  },
};
