import { compareText, type JsonObject } from "@hostpack/core";
import type { FoundMarkdown, HostView } from "@hostpack/host-kit/read";
import {
  asText,
  type ContextCost,
  type ContextItem,
  type ContextParts,
  isTrue,
  type KnownServer,
  type ListedTool,
  mapSchema,
  type SkillBudget,
  type SkillEntry,
  type SkillListing,
  sum,
} from "@hostpack/host-kit/read";
import { facts } from "../facts";

// Every figure and wording here is Copilot CLI 1.0.102's.
const LONGEST_DESCRIPTION = 1024;
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;" };
/** It moves these out of a tool's schema and into the description. */
const BOUNDS = [
  ...["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"],
  ...["minLength", "maxLength", "pattern", "format", "minItems", "maxItems", "uniqueItems"],
];

export const copilotContextCost: ContextCost = {
  budgets: [{ models: "every model", limit: 15_000, unit: "characters", builtIn: 769 }],
  showsDescriptions: true,
  skills,
  rest,
  idOf,
};

function idOf(plugin: HostView, kind: string, name: string): string {
  if (kind === "agent") return `${plugin.name}:${name}`;
  const command = kind === "command" ? plugin.commands.find((part) => part.name === name) : undefined;
  return asText(command?.frontmatter.name) || name;
}

/** Skills, then its own skills, then commands. From the first that does not fit, all are named in one last line. */
function skills(plugins: readonly HostView[], budget: SkillBudget): SkillListing {
  const all = plugins.flatMap((plugin) => plugin.skills.map((skill) => ({ plugin, skill })));
  const clashes = (plugin: HostView, name: string): boolean =>
    all.some((other) => other.plugin !== plugin && other.skill.name === name);
  const named = all
    .flatMap(({ plugin, skill }) =>
      entryOf(plugin, "skill", skill, clashes(plugin, skill.name) ? `${plugin.name}:${skill.name}` : skill.name),
    )
    .sort((a, b) => compareText(a.id, b.id));
  const commands = plugins
    .flatMap((plugin) =>
      plugin.commands
        .filter(({ name }) => !name.includes(":"))
        .flatMap((command) => entryOf(plugin, "command", command, idOf(plugin, "command", command.name))),
    )
    .sort((a, b) => compareText(a.id, b.id));
  const whole = [...named, ...commands].filter((entry, _, list) => list.find(({ id }) => id === entry.id) === entry);
  let used = 0;
  const entries = whole.map((entry, index): SkillEntry => {
    used += entry.text.length + 1 + (index === named.length ? budget.builtIn : 0);
    return used > budget.limit ? { ...entry, text: escapeXml(entry.id), fate: "loses-description" } : entry;
  });
  return { budget, entries, needed: sum(whole.map(({ text }) => text.length + 1)) };
}

function entryOf(plugin: HostView, kind: SkillEntry["kind"], part: FoundMarkdown, id: string): SkillEntry[] {
  if (isTrue(part.frontmatter["disable-model-invocation"])) return [];
  const text = [
    "<skill>",
    `  <name>${escapeXml(id)}</name>`,
    `  <description>${escapeXml(asWritten(part) ?? opening(part.body))}</description>`,
    "  <location>plugin</location>",
    "</skill>",
  ].join("\n");
  return [{ kind, plugin: plugin.name, name: part.name, id, file: part.file, text, fate: "listed" }];
}

/** Blanks stay, and so does the line end of a YAML block, unless the frontmatter ends there. */
function asWritten({ description, frontmatter }: FoundMarkdown): string | undefined {
  const text = description && asText(frontmatter.description);
  return Object.keys(frontmatter).at(-1) === "description" ? text?.replace(/\n$/, "") : text;
}

/** What stands in for a missing description. */
function opening(body: string): string {
  const lines = body.split("\n").map((line) => line.trim());
  const prose = lines.filter((line) => line && !line.startsWith("#"));
  return prose.slice(0, 3).join(" ").slice(0, LONGEST_DESCRIPTION);
}

function escapeXml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => ENTITIES[character] ?? character);
}

/** Every tool's whole definition is in every request, and a server's instructions are in none. */
function rest(plugin: HostView, servers: readonly KnownServer[]): ContextParts {
  const item = (kind: ContextItem["kind"], { name, file, body }: FoundMarkdown, text = body): ContextItem => ({
    kind,
    name,
    id: idOf(plugin, kind, name),
    file,
    text,
  });
  const agents = plugin.agents.filter(({ description }) => description);
  return {
    standing: [
      ...agents.map((agent) => item("agent", agent, `- **${idOf(plugin, "agent", agent.name)}**: ${asWritten(agent)}`)),
      ...servers.flatMap((server) => server.tools.map((tool) => definition(plugin, server, tool))),
      ...plugin.rules.filter(({ description }) => description).map((rule) => item("rule", rule, rule.body.trim())),
    ],
    onDemand: [
      ...plugin.skills.map((skill) => item("skill", skill)),
      ...plugin.commands.map((command) => item("command", command)),
      ...agents.map((agent) => item("agent", agent)),
    ],
  };
}

function definition(plugin: HostView, server: KnownServer, tool: ListedTool): ContextItem {
  const id = facts.mcpToolName(plugin.name, server.name, tool.name);
  const parameters = { properties: {}, ...Object(mapSchema(tool.inputSchema, boundsInWords)) };
  const text = JSON.stringify({ name: id, description: tool.description, parameters });
  return { kind: "tool", name: tool.name, id, file: server.file, text };
}

function boundsInWords(schema: JsonObject): JsonObject {
  const bounds = BOUNDS.filter((key) => key in schema).map((key) => `${key}: ${JSON.stringify(schema[key])}`);
  if (bounds.length === 0) return schema;
  const description = [asText(schema.description), `{${bounds.join(", ")}}`].filter(Boolean).join("\n\n");
  return { ...Object.fromEntries(Object.entries(schema).filter(([key]) => !BOUNDS.includes(key))), description };
}
