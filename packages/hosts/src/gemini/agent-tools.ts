import { type Agent, type Selector, unsupported } from "@hostpack/core";
import { checkReference, isToolReference, type Packing } from "@hostpack/host-kit";
import { facts } from "./facts";
import { GEMINI_TOOLS } from "./tool-names";

/** A Markdown agent lists its tools under Claude Code's names. */
export const WRITTEN_TOOLS = new Map([
  ["Bash", "run_shell_command"],
  ["Write", "write_file"],
  ["Edit", "replace"],
  ["Read", "read_file"],
  ["Grep", "grep_search"],
  ["Glob", "glob"],
  ["LS", "list_directory"],
  ["WebFetch", "web_fetch"],
  ["WebSearch", "google_web_search"],
  ["Skill", "activate_skill"],
  ["TodoWrite", "write_todos"],
]);

function mcpName(server: string, tool: string | undefined): string {
  return tool && tool !== "*" ? facts.mcpToolName("", server, tool) : `mcp_${server}_*`;
}

function leaveOut(packing: Packing, agent: Agent, tool: string): string[] {
  packing.report(agent, unsupported("a subagent cannot be given that, so it is left out"), {
    option: `the tool ${tool}`,
  });
  return [];
}

function selectorNames(packing: Packing, agent: Agent, selector: Selector): readonly string[] {
  const { server, mcpServers, tools } = packing.plugin;
  if (selector === "mcp")
    return [...(tools.length ? [server.name] : []), ...Object.keys(mcpServers)].map((name) => mcpName(name, "*"));
  if (selector === "agent") return leaveOut(packing, agent, '"agent"');
  if (typeof selector === "string") return selector === "other" ? [] : GEMINI_TOOLS[selector];
  if (!isToolReference(selector)) return [mcpName(selector.server, selector.tool)];
  checkReference(packing, selector, agent);
  return [mcpName(server.name, selector.name)];
}

function writtenNames(packing: Packing, agent: Agent, name: string): string[] {
  const [, server, tool] = /^mcp__(?:plugin_[^_]+_)?(.+?)(?:__(.+))?$/.exec(name) ?? [];
  const own = server ? mcpName(server, tool) : name === "*" ? name : WRITTEN_TOOLS.get(name);
  return own ? [own] : leaveOut(packing, agent, name);
}

/** Nothing for an agent that has every tool. One name that Gemini CLI 0.72.0 does not know makes it drop the agent. */
export function agentTools(packing: Packing, agent: Agent): string[] | undefined {
  const own = agent.blocks.gemini?.tools as string[] | undefined;
  const written = agent.frontmatter.tools ?? undefined;
  if (agent.tools) return [...agent.tools.flatMap((each) => selectorNames(packing, agent, each)), ...(own ?? [])];
  if (own || written === undefined) return own;
  const names = [written].flat().flatMap((list) => String(list).split(/,(?![^(]*\))/));
  return names.flatMap((name) => (name.trim() ? writtenNames(packing, agent, name.trim()) : []));
}
