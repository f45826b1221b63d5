import type { Agent, Hook, Json, Plugin, ProsePart, Reference, Rule, Selector } from "@hostpack/core";
import type { Emitters, Packing } from "@hostpack/host-kit";
import {
  addClaudeStyleHooks,
  blockName,
  checkReference,
  deliverRules,
  flatName,
  fullDescription,
  isToolReference,
  placeHooks,
  renderBody,
  reportShadowedCommands,
  reportUnusedKeys,
} from "@hostpack/host-kit";
import { writeMarkdown } from "@hostpack/text";
import { facts } from "./facts";
import { copilotLaunch } from "./launch";
import { COPILOT_TOOLS, OUTPUT_READERS } from "./tool-names";

export const COPILOT_FOLDER = "com.github.copilot";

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
  if (to === "tool") return facts.mcpToolName(plugin.name, plugin.server.name, name);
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

function packHooks(hooks: Hook[], packing: Packing): void {
  const entries = placeHooks(packing, hooks, `${COPILOT_FOLDER}/hooks`).flatMap(({ hook, path, patterns, timeout }) => {
    const run = path ? copilotLaunch(packing, hook, path) : { command: hook.command };
    const handler = { type: "command", ...run, timeout };
    const readers = hook.event === "PostToolUse" && path && hook.tools?.includes("shell") ? OUTPUT_READERS : [];
    const names = patterns && [...new Set([...patterns, ...readers])];
    // PermissionRequest spells tools another way, so there the runtime does all the matching.
    const matcher = hook.event === "PermissionRequest" && path ? undefined : names?.join("|");
    const wantsFailedCommands = hook.event === "PostToolUseFailure" && path && (hook.tools?.includes("shell") ?? true);
    const afterCommands = {
      hook,
      event: "PostToolUse",
      matcher: [...COPILOT_TOOLS.shell, ...OUTPUT_READERS].join("|"),
      handler,
    };
    return [{ hook, matcher, handler }, ...(wantsFailedCommands ? [afterCommands] : [])];
  });
  addClaudeStyleHooks(packing, `${COPILOT_FOLDER}/hooks/hooks.json`, entries);
}

function textOf(packing: Packing, part: ProsePart): string {
  return renderBody(packing, part, { pathless: true, name: (reference) => copilotName(packing.plugin, reference) });
}

/** The standard has no hooks, agents or commands, so these go into a folder of Copilot's own. */
export const extensionEmitters: Emitters = {
  agent(agents, packing) {
    const { plugin } = packing;
    for (const agent of agents) {
      const body = textOf(packing, agent);
      const name = nameInBox(plugin, "agent", agent.name);
      const description = fullDescription(packing, agent, body);
      const frontmatter = { name, description, tools: agentTools(packing, agent), model: agent.blocks.copilot?.model };
      reportUnusedKeys(packing, agent, frontmatter);
      packing.addText(`${COPILOT_FOLDER}/agents/${name}.agent.md`, writeMarkdown(frontmatter, body), agent.file);
    }
  },
  command(commands, packing) {
    const { plugin } = packing;
    for (const command of commands) {
      const body = textOf(packing, command);
      const frontmatter = {
        description: fullDescription(packing, command, body),
        "disable-model-invocation": command.frontmatter["disable-model-invocation"],
      };
      reportUnusedKeys(packing, command, frontmatter);
      const name = nameInBox(plugin, "command", command.name);
      packing.addText(`${COPILOT_FOLDER}/commands/${name}.md`, writeMarkdown(frontmatter, body), command.file);
    }
    reportShadowedCommands(packing, ({ kind, name }) => nameInBox(plugin, kind, name));
  },
  rule(rules, packing) {
    // 1.0.102 drops a rule that has no description, and never sends one with `globs`.
    const addAlwaysOn = ({ name, description, file }: Rule, text: string): void => {
      const frontmatter = { description: description || `The rule ${name}.`, alwaysApply: true };
      packing.addText(`${COPILOT_FOLDER}/rules/${flatName(name)}.mdc`, writeMarkdown(frontmatter, `${text}\n`), file);
    };
    // Its cap after a tool is for all hooks together. Before a tool it has none, and sends the text even if the call is denied.
    // It does not save that text with the session.
    deliverRules(rules, packing, { addAlwaysOn, toolEvent: "PreToolUse", forgetsOnResume: true });
  },
  hook: packHooks,
};
