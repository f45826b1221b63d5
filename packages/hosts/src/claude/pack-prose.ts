import {
  type Json,
  type JsonObject,
  NATIVE,
  type Plugin,
  type ProsePart,
  type Reference,
  type Selector,
  type Skill,
  unsupported,
} from "@hostpack/core";
import { type Dialect, renderBody } from "../packing/body";
import { isToolReference } from "../packing/hooks";
import type { Packing } from "../packing/packing";
import { blockName, checkReference } from "../packing/references";
import { addSkillFolder, reportShadowedCommands } from "../packing/skills";
import { writeMarkdown } from "../text/frontmatter";
import { claude } from "./host";
import { joinForClaude } from "./syntax";
import { CLAUDE_TOOLS } from "./tool-names";

/** Old names that a hook still matches, and that a list of granted tools has no use for. */
const NOT_GRANTED: readonly string[] = ["MultiEdit", "Task"];

export function claudeName(plugin: Plugin, { to, name }: Reference, part?: ProsePart): string {
  if (to === "tool") return claude.mcpToolName(plugin.name, plugin.server.name, name);
  if (to === "bin") return name;
  if (to === "file") return `\${CLAUDE_SKILL_DIR}/${name}`;
  if (to === "script") return `node "\${CLAUDE_SKILL_DIR}/${(part as Skill | undefined)?.scripts?.[name]}"`;
  const steps = name.split("/");
  const own = to === "agent" ? blockName(plugin, "claude", to, name) : undefined;
  return `${to === "command" ? "/" : ""}${plugin.name}:${(own ? steps.with(-1, own) : steps).join(":")}`;
}

function toolNames(packing: Packing, part: ProsePart, selector: Selector): string[] {
  const { name, server, mcpServers, tools } = packing.plugin;
  const wholeServer = (each: string): string => claude.mcpToolName(name, each, "").slice(0, -2);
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

export function packProse(packing: Packing): void {
  const { plugin } = packing;
  const dialect: Dialect = {
    readers: [claude],
    name: (reference, part) => claudeName(plugin, reference, part),
    join: (pieces, part) => joinForClaude(packing, pieces, part),
  };

  for (const skill of plugin.skills) {
    packing.report(claude, skill, NATIVE);
    const fields = {
      name: skill.name,
      when_to_use: skill.whenToUse,
      "disable-model-invocation": skill.invocation === "user" || undefined,
      "user-invocable": skill.invocation === "model" ? false : undefined,
    };
    const allowed = { "allowed-tools": toolList(packing, skill, "allowed-tools", skill.allowedTools) };
    addSkillFolder(
      packing,
      skill.name,
      skill,
      frontmatterOf(skill, fields, allowed),
      renderBody(packing, skill, dialect),
    );
  }

  for (const agent of plugin.agents) {
    packing.report(claude, agent, NATIVE);
    const ignored = ["hooks", "permissionMode", "mcpServers"].filter((key) => key in agent.frontmatter);
    if (ignored.length) {
      packing.report(claude, agent, unsupported("it ignores this in a plugin's agent"), { option: ignored.join(", ") });
    }
    const tools = { tools: toolList(packing, agent, "tools", agent.tools) };
    const frontmatter = frontmatterOf(agent, { name: agent.name.split("/").at(-1) }, tools);
    packing.addText(
      `agents/${agent.name}.md`,
      writeMarkdown(frontmatter, renderBody(packing, agent, dialect)),
      agent.file,
    );
  }

  for (const command of plugin.commands) {
    packing.report(claude, command, NATIVE);
    const text = writeMarkdown(frontmatterOf(command, {}), renderBody(packing, command, dialect));
    packing.addText(`commands/${command.name}.md`, text, command.file);
  }
  reportShadowedCommands(packing, claude);
}
