import { type Agent, type Json, NATIVE, type Plugin, type Reference, type Selector } from "@hostpack/core";
import { type Dialect, renderBody } from "../packing/body";
import { hooksFile, isToolReference, placeHooks } from "../packing/hooks";
import type { Packing } from "../packing/packing";
import { blockName, checkReference, flatName } from "../packing/references";
import { fullDescription, reportShadowedCommands, reportUnusedKeys } from "../packing/skills";
import { writeMarkdown } from "../text/frontmatter";
import { copilot } from "./host";

const FOLDER = "com.github.copilot";

/** The names that an agent's `tools` takes in 1.0.102. */
const AGENT_TOOLS = {
  shell: ["Bash"],
  edit: ["Edit", "Write"],
  read: ["Read"],
  search: ["Grep", "Glob"],
  web: ["WebFetch", "WebSearch"],
  skill: ["skill"],
  agent: ["Task"],
  other: [],
};

/** What a skill's folder, or an agent's or command's file, is called in the box. */
export function nameInBox(plugin: Plugin, kind: string, name: string): string {
  return blockName(plugin, "copilot", kind, name) ?? flatName(name);
}

export function copilotName(plugin: Plugin, { to, name }: Reference): string {
  if (to === "tool") return copilot.mcpToolName(plugin.name, plugin.server.name, name);
  return to === "agent" ? `${plugin.name}:${nameInBox(plugin, to, name)}` : nameInBox(plugin, to, name);
}

function selectorNames(packing: Packing, agent: Agent, selector: Selector): string[] {
  const { server, mcpServers, tools } = packing.plugin;
  if (selector === "mcp")
    return [...(tools.length ? [server.name] : []), ...Object.keys(mcpServers)].map((name) => `${name}/*`);
  if (typeof selector === "string") return AGENT_TOOLS[selector];
  if (!isToolReference(selector)) return [`${selector.server}/${selector.tool ?? "*"}`];
  checkReference(packing, selector, agent);
  return [`${server.name}/${selector.name}`];
}

function agentTools(packing: Packing, agent: Agent): Json[] | undefined {
  const own = agent.blocks.copilot?.tools as string[] | undefined;
  if (agent.tools)
    return [...agent.tools.flatMap((selector) => selectorNames(packing, agent, selector)), ...(own ?? [])];
  if (own || agent.frontmatter.tools === undefined || agent.frontmatter.tools === null) return own;
  // Markdown agents use Claude Code's names. The host takes those, except for MCP tools, which it drops in silence.
  const written = [agent.frontmatter.tools].flat().flatMap((names) => String(names).split(/,(?![^(]*\))/));
  const respell = (name: string): string =>
    name.replace(/^mcp__(?:plugin_[^_]+_)?(.+?)(?:__(.+))?$/, (_all, server, tool = "*") => `${server}/${tool}`);
  return written.map((name) => respell(name.trim())).filter(Boolean);
}

function packHooks(packing: Packing): void {
  const entries = placeHooks(packing, copilot, `${FOLDER}/hooks`).flatMap(({ hook, path, patterns, timeout }) => {
    const run =
      hook.command === undefined ? { exec: "node", args: [`\${PLUGIN_ROOT}/${path}`] } : { command: hook.command };
    const handler = { type: "command", ...run, timeout };
    // PermissionRequest spells tools another way, so there the runtime does all the matching.
    const matcher = hook.event === "PermissionRequest" && path ? undefined : patterns?.join("|");
    const wantsFailedCommands = hook.event === "PostToolUseFailure" && path && (hook.tools?.includes("shell") ?? true);
    const afterCommands = { event: "PostToolUse", matcher: copilot.toolPatterns.shell.join("|"), handler };
    return [{ event: hook.event, matcher, handler }, ...(wantsFailedCommands ? [afterCommands] : [])];
  });
  if (entries.length) packing.addJson(`${FOLDER}/hooks/hooks.json`, hooksFile(entries));
}

/** Writes `com.github.copilot/`: hooks, agents and commands. */
export function packCopilotExtension(packing: Packing): void {
  const { plugin } = packing;
  const dialect: Dialect = { readers: [copilot], pathless: true, name: (reference) => copilotName(plugin, reference) };
  for (const agent of plugin.agents) {
    packing.report(copilot, agent, NATIVE);
    const body = renderBody(packing, agent, dialect);
    const name = nameInBox(plugin, "agent", agent.name);
    const description = fullDescription(packing, agent, copilot, body);
    const frontmatter = { name, description, tools: agentTools(packing, agent), model: agent.blocks.copilot?.model };
    reportUnusedKeys(packing, agent, [copilot], frontmatter);
    packing.addText(`${FOLDER}/agents/${name}.agent.md`, writeMarkdown(frontmatter, body), agent.file);
  }
  for (const command of plugin.commands) {
    packing.report(copilot, command, NATIVE);
    const body = renderBody(packing, command, dialect);
    const frontmatter = {
      description: fullDescription(packing, command, copilot, body),
      "disable-model-invocation": command.frontmatter["disable-model-invocation"],
    };
    reportUnusedKeys(packing, command, [copilot], frontmatter);
    const name = nameInBox(plugin, "command", command.name);
    packing.addText(`${FOLDER}/commands/${name}.md`, writeMarkdown(frontmatter, body), command.file);
  }
  reportShadowedCommands(packing, copilot, ({ kind, name }) => nameInBox(plugin, kind, name));
  packHooks(packing);
}
