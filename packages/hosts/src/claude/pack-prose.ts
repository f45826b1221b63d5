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
  checkReference,
  isToolReference,
  renderBody,
  reportOverCap,
  reportShadowedCommands,
  scriptCommand,
} from "@hostpack/host-kit";
import { writeMarkdown } from "@hostpack/text";
import { checkToolLists } from "./check-block";
import { facts } from "./facts";
import { inlineGrants } from "./inline-command";
import { claudePartName } from "./part-name";
import { joinForClaude } from "./syntax";
import { CLAUDE_TOOLS } from "./tool-names";

/** Old names that a hook still matches, and that a list of granted tools has no use for. */
const NOT_GRANTED: readonly string[] = ["MultiEdit", "Task"];

export function claudeName(plugin: Plugin, { to, name }: Reference, part?: ProsePart): string {
  if (to === "tool") return facts.mcpToolName(plugin.name, plugin.server.name, name);
  if (to === "bin") return name;
  if (to === "file") return `\${CLAUDE_SKILL_DIR}/${name}`;
  if (to === "script") return scriptCommand(part as Skill | undefined, name, "${CLAUDE_SKILL_DIR}");
  return `${to === "command" ? "/" : ""}${claudePartName(plugin, { kind: "reference", to, name })}`;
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

/** The typed list joined with the one that the author wrote in the host's own names, and what inline commands need. */
function toolList(packing: Packing, part: ProsePart, key: string, selectors: Selector[] | undefined): Json | undefined {
  const written = part.blocks.claude?.[key] ?? part.frontmatter[key];
  const granted = key === "allowed-tools" ? inlineGrants(packing, part) : [];
  if (!selectors && !granted.length) return written;
  const typed = (selectors ?? []).flatMap((selector) => toolNames(packing, part, selector));
  const names = [...typed, ...[written ?? []].flat(), ...granted];
  return names.length ? names.join(", ") : [];
}

function frontmatterOf(packing: Packing, part: ProsePart, fields: JsonObject, overrides: JsonObject): JsonObject {
  checkToolLists(packing, part);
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

function checkListing(packing: Packing, { name, file }: ProsePart, { description, when_to_use }: JsonObject): void {
  const { length } = [description, when_to_use].filter(Boolean).join(" - ");
  reportOverCap(
    packing,
    file,
    `The description of ${name}`,
    length,
    facts.maxSkillDescriptionLength,
    "description-too-long",
  );
}

function textOf(packing: Packing, part: ProsePart): string {
  return renderBody(packing, part, {
    name: (reference) => claudeName(packing.plugin, reference, part),
    inert: part.kind === "agent",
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
      const frontmatter = frontmatterOf(packing, skill, fields, allowed);
      checkListing(packing, skill, frontmatter);
      addSkillFolder(packing, skill.name, skill, frontmatter, textOf(packing, skill));
    }
  },
  agent(agents, packing) {
    for (const agent of agents) {
      const ignored = ["hooks", "permissionMode", "mcpServers"].filter((key) => key in agent.frontmatter);
      if (ignored.length) {
        packing.report(agent, unsupported("it ignores this in a plugin's agent"), { option: ignored.join(", ") });
      }
      const tools = { tools: toolList(packing, agent, "tools", agent.tools) };
      const frontmatter = frontmatterOf(packing, agent, { name: agent.name.split("/").at(-1) }, tools);
      packing.addText(`agents/${agent.name}.md`, writeMarkdown(frontmatter, textOf(packing, agent)), agent.file);
    }
  },
  command(commands, packing) {
    for (const command of commands) {
      const frontmatter = frontmatterOf(
        packing,
        command,
        {},
        { "allowed-tools": toolList(packing, command, "allowed-tools", undefined) },
      );
      checkListing(packing, command, frontmatter);
      const text = writeMarkdown(frontmatter, textOf(packing, command));
      packing.addText(`commands/${command.name}.md`, text, command.file);
    }
    reportShadowedCommands(packing);
  },
};
