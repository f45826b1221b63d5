import { compareText } from "@hostpack/core";
import type { ContextCost, ContextItem, ListedTool, SkillEntry } from "@hostpack/host-kit/read";
import { asObject } from "@hostpack/host-kit/read";
import { facts } from "../facts";

/** Gemini CLI 0.72.0 adds this argument to every tool. */
const WAIT = {
  type: "boolean",
  description:
    "Set to true to wait for all previously requested tools in this turn to complete before starting. Set to false (or omit) to run in parallel. Use true when this tool depends on the output of previous tools.",
};

function listing(tag: string, fields: Record<string, string | undefined>): string {
  const lines = Object.entries(fields).map(([key, value]) => `    <${key}>${value}</${key}>\n`);
  return `  <${tag}>\n${lines.join("")}  </${tag}>`;
}

function declaration(name: string, { description, inputSchema }: ListedTool): string {
  const schema = asObject(inputSchema);
  const properties = { ...asObject(schema?.properties), wait_for_previous: WAIT };
  return JSON.stringify({ name, description, parametersJsonSchema: { ...schema, properties } });
}

export const geminiContextCost: ContextCost = {
  // 150 descriptions of 1,000 characters arrived whole.
  budgets: [],
  showsDescriptions: true,
  idOf: (_plugin, _kind, name) => name,

  skills(plugins, budget, place) {
    const home = place?.home ?? "/home/user/.gemini";
    const entries = plugins.flatMap(({ name: plugin, skills }) =>
      skills.map(({ name, file, description }): SkillEntry => {
        const text = listing("skill", { name, description, location: `${home}/extensions/${plugin}/${file}` });
        return { kind: "skill", name, id: name, file, text, plugin, fate: "listed" };
      }),
    );
    entries.sort((a, b) => compareText(a.name, b.name));
    return { budget, entries, needed: entries.map(({ text }) => text).join("\n").length };
  },

  rest(plugin, servers) {
    const [standing, onDemand]: [ContextItem[], ContextItem[]] = [[], []];
    for (const kind of ["skill", "command", "agent", "rule"] as const) {
      for (const { name, file, description, body } of plugin[`${kind}s`]) {
        const part = { kind, name, id: name, file };
        if (kind === "agent") standing.push({ ...part, text: listing("subagent", { name, description }) });
        (kind === "rule" ? standing : onDemand).push({ ...part, text: body });
      }
    }
    for (const { name: server, file, instructions, tools } of servers) {
      if (instructions) standing.push({ kind: "server", name: server, id: server, file, text: instructions });
      for (const tool of tools) {
        const id = facts.mcpToolName(plugin.name, server, tool.name);
        standing.push({ kind: "tool", name: tool.name, id, file, text: declaration(id, tool) });
      }
    }
    return { standing, onDemand };
  },
};
