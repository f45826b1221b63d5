import {
  type Json,
  type JsonObject,
  type Plugin,
  type ProsePart,
  type Reference,
  type Selector,
  type Skill,
  unsupported,
} from "@hostpack/core";
import type { Emitters, Packing } from "@hostpack/host-kit";
import {
  addSkillFolder,
  blockName,
  checkReference,
  isToolReference,
  renderBody,
  reportShadowedCommands,
} from "@hostpack/host-kit";
import { writeMarkdown } from "@hostpack/text";
import { facts } from "./facts";
import { joinForClaude } from "./syntax";
import { CLAUDE_TOOLS } from "./tool-names";

/** Old names that a hook still matches, and that a list of granted tools has no use for. */
const NOT_GRANTED: readonly string[] = ["MultiEdit", "Task"];

export function claudeName(plugin: Plugin, { to, name }: Reference, part?: ProsePart): string {
  if (to === "tool") return facts.mcpToolName(plugin.name, plugin.server.name, name);
  if (to === "bin") return name;
  if (to === "file") return `\${CLAUDE_SKILL_DIR}/${name}`;
  if (to === "script") return `node "\${CLAUDE_SKILL_DIR}/${(part as Skill | undefined)?.scripts?.[name]}"`;
  const steps = name.split("/");
  const own = to === "agent" ? blockName(plugin, "claude", to, name) : undefined;
  return `${to === "command" ? "/" : ""}${plugin.name}:${(own ? steps.with(-1, own) : steps).join(":")}`;
}

function toolNames(packing: Packing, part: ProsePart, selector: Selector): string[] {
  const { name, server, mcpServers, tools } = packing.plugin;
  const wholeServer = (each: string): string => facts.mcpToolName(name, each, "").slice(0, -2);
  if (selector === "mcp") return [...(tools.length ? [server.name] : []), ...Object.keys(mcpServers)].map(wholeServer);
  if (selector === "other") return [];
  if (typeof selector === "string") return CLAUDE_TOOLS[selector].filter((tool) => !NOT_GRANTED.includes(tool));
  if (isToolReference(selector)) {
    checkReference(packing, selector, part);
    return [claudeName(packing.plugin, selector)];
  }
  const prefix = selector.server in mcpServers ? wholeServer(selector.server) : `mcp__${selector.server}`;
  return [selector.tool ? `${prefix}__${selector.tool}` : prefix];
}

/** The typed list joined with the one that the author wrote in the host's own names. */
function toolList(packing: Packing, part: ProsePart, key: string, selectors: Selector[] | undefined): Json | undefined {
  const written = part.blocks.claude?.[key] ?? part.frontmatter[key];
  if (!selectors) return written;
  const names = [...selectors.flatMap((selector) => toolNames(packing, part, selector)), ...[written ?? []].flat()];
  return names.length ? names.join(", ") : [];
}

function frontmatterOf(part: ProsePart, fields: JsonObject, overrides: JsonObject = {}): JsonObject {
  const hint = part.arguments.map((name) => `[${name}]`).join(" ");
  const names = hint ? { arguments: part.arguments, "argument-hint": hint } : {};
  const { name, ...rest } = fields;
  return {
    name,
    description: part.description || undefined,
    ...rest,
    ...names,
    ...part.frontmatter,
    ...part.blocks.claude,
    ...overrides,
  };
}

function textOf(packing: Packing, part: ProsePart): string {
  return renderBody(packing, part, {
    name: (reference) => claudeName(packing.plugin, reference, part),
    join: (pieces) => joinForClaude(packing, pieces, part),
  });
}

export const proseEmitters: Emitters = {
  skill(skills, packing) {
    for (const skill of skills) {
      const fields = {
        name: skill.name,
        when_to_use: skill.whenToUse,
        "disable-model-invocation": skill.invocation === "user" || undefined,
        "user-invocable": skill.invocation === "model" ? false : undefined,
      };
      const allowed = { "allowed-tools": toolList(packing, skill, "allowed-tools", skill.allowedTools) };
      addSkillFolder(packing, skill.name, skill, frontmatterOf(skill, fields, allowed), textOf(packing, skill));
    }
  },
  agent(agents, packing) {
    for (const agent of agents) {
      const ignored = ["hooks", "permissionMode", "mcpServers"].filter((key) => key in agent.frontmatter);
      if (ignored.length) {
        packing.report(agent, unsupported("it ignores this in a plugin's agent"), { option: ignored.join(", ") });
      }
      const tools = { tools: toolList(packing, agent, "tools", agent.tools) };
      const frontmatter = frontmatterOf(agent, { name: agent.name.split("/").at(-1) }, tools);
      packing.addText(`agents/${agent.name}.md`, writeMarkdown(frontmatter, textOf(packing, agent)), agent.file);
    }
  },
  command(commands, packing) {
    for (const command of commands) {
      const text = writeMarkdown(frontmatterOf(command, {}), textOf(packing, command));
      packing.addText(`commands/${command.name}.md`, text, command.file);
    }
    reportShadowedCommands(packing);
  },
};
