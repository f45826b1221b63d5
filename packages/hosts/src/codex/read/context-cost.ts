import { posix } from "node:path";
import { compareText, type JsonObject } from "@hostpack/core";
import type { FileTree, HostView } from "@hostpack/host-kit/read";
import {
  asText,
  type ContextCost,
  type ContextItem,
  type ContextParts,
  child,
  declaredPaths,
  type InstallPlace,
  items,
  type KnownServer,
  type ListedTool,
  mapSchema,
  type SkillBudget,
  type SkillEntry,
  type SkillListing,
  sum,
} from "@hostpack/host-kit/read";
import { facts } from "../facts";
import { isUsablePath } from "./plugin";

// Every figure and wording here is Codex 0.177.3's.
const MIGRATED_COMMANDS = ".codex-plugin/migrated-command-skills";
const LONGEST_INSTRUCTIONS = 250;
/** Its table of folders counts against the budget beyond this many bytes. */
const FREE_TABLE_BYTES = 144;
const USUAL_PLACE: InstallPlace = { home: "/Users/someone/.codex", marketplace: "marketplace" };
const LARGEST_SCHEMA = 5000;
const SCHEMA_KEYS = new Set(
  "type description properties required additionalProperties items minItems enum anyOf oneOf allOf $ref $defs".split(
    " ",
  ),
);

export const codexContextCost: ContextCost = {
  // 2% of a context window of 272,000 tokens.
  budgets: [{ models: "GPT-5.5 and later", limit: 5440, unit: "tokens", builtIn: 50 }],
  showsDescriptions: false,
  skills,
  rest,
  idOf,
};

function idOf(plugin: HostView, kind: string, name: string): string {
  if (kind === "server") return name;
  const asSkill = `source-command-${name.toLowerCase().replace(/[^a-z0-9]+/g, "-")}`;
  return `${plugin.name}:${kind === "command" ? asSkill : name}`;
}

/** The listing has names and paths only. A line that no longer fits is left out. */
function skills(plugins: readonly HostView[], budget: SkillBudget, place: InstallPlace = USUAL_PLACE): SkillListing {
  const located = plugins.toSorted((a, b) => compareText(a.name, b.name)).flatMap(locate);
  const cache = `plugins/cache/${place.marketplace}`;
  const roots = [...new Set(located.map(({ root }) => root))];
  const table = ["skills/.system", ...roots.map((root) => posix.join(cache, root))].map(
    (folder, index) => `- \`r${index}\` = \`${place.home}/${folder}\`\n`,
  );
  const tableCost = Math.max(0, Math.ceil((Buffer.byteLength(table.join("")) - FREE_TABLE_BYTES) / 4));
  const whole = located
    .map(({ root, path, ...entry }) => ({
      ...entry,
      text: `- ${entry.id}: (file: r${roots.indexOf(root) + 1}/${path})`,
    }))
    .sort((a, b) => compareText(a.id, b.id));
  const cost = (line: string): number => Math.ceil((Buffer.byteLength(line) + 1) / 4);
  let room = budget.limit - budget.builtIn - tableCost;
  const entries = whole.map((entry): SkillEntry => {
    if (cost(entry.text) > room) return { ...entry, text: "", fate: "drops-out" };
    room -= cost(entry.text);
    return { ...entry, fate: "listed" };
  });
  return { budget, entries, needed: tableCost + sum(whole.map(({ text }) => cost(text))) };
}

type Located = Omit<SkillEntry, "text" | "fate"> & { root: string; path: string };

/** Paths start at an alias for a skills folder; for a plugin with one skill, at one for its marketplace's cache. */
function locate(plugin: HostView): Located[] {
  const declared = items(child(plugin.manifest, "skills")).filter(({ value }) => isUsablePath(asText(value) ?? ""));
  const folders = plugin.layout !== "agent-plugins" && declared.length > 0 ? declaredPaths(declared) : ["skills"];
  const rootOf = (file: string): string =>
    folders.toSorted(compareText).find((folder) => file.startsWith(`${folder}/`)) ?? ".";
  const copy = `${plugin.name}/${plugin.version ?? "local"}`;
  const parts = [
    ...plugin.commands.map(({ name, file }) => {
      const id = idOf(plugin, "command", name);
      const cached = `${MIGRATED_COMMANDS}/${id.slice(plugin.name.length + 1)}/SKILL.md`;
      return { kind: "command" as const, name, id, file, cached, folder: MIGRATED_COMMANDS };
    }),
    ...plugin.skills
      .filter(({ modelInvocable }) => modelInvocable)
      .map(({ name, file }) => {
        const id = idOf(plugin, "skill", name);
        return { kind: "skill" as const, name, id, file, cached: file, folder: rootOf(file) };
      }),
  ].sort((a, b) => compareText(a.folder, b.folder));
  return parts.map(({ cached, folder, ...part }) => ({
    ...part,
    plugin: plugin.name,
    ...(parts.length === 1
      ? { root: ".", path: `${copy}/${cached}` }
      : { root: `${copy}/${folder}`, path: posix.relative(`/${folder}`, `/${cached}`) }),
  }));
}

/** Tools are deferred behind one line for each server, and the model reads a skill's whole file. */
function rest(plugin: HostView, servers: readonly KnownServer[], tree: FileTree): ContextParts {
  const whole = (kind: "skill" | "command", name: string, file: string): ContextItem => {
    const text = new TextDecoder().decode(tree.file(file)?.data);
    return { kind, name, id: idOf(plugin, kind, name), file, text };
  };
  return {
    standing: servers.filter(({ tools }) => tools.length > 0).map(serverLine),
    onDemand: [
      ...plugin.skills.map(({ name, file }) => whole("skill", name, file)),
      ...plugin.commands.map(({ name, file }) => whole("command", name, file)),
      ...servers.flatMap((server) => server.tools.map((tool) => definition(plugin, server, tool))),
    ],
  };
}

function serverLine({ name, file, instructions = "" }: KnownServer): ContextItem {
  const id = `mcp__${name.replace(/\W/g, "_")}`;
  const line = [...(/\S.*/.exec(instructions)?.[0] ?? "").trim()];
  const shown = line.length > LONGEST_INSTRUCTIONS ? [...line.slice(0, LONGEST_INSTRUCTIONS - 3), "..."] : line;
  return { kind: "server", name, id, file, text: shown.length > 0 ? `- ${id}: ${shown.join("")}` : `- ${id}` };
}

function definition(plugin: HostView, server: KnownServer, tool: ListedTool): ContextItem {
  const id = facts.mcpToolName(plugin.name, server.name, tool.name);
  const own = (asText(tool.description) ?? "").trim().replace(/(?<=[^.!?])$/, ".");
  const title = asText(child(child(plugin.manifest, "interface"), "displayName")?.value) ?? plugin.name;
  const description = `${own} This tool is part of plugin \`${title}\`.`.trim();
  const kept = mapSchema(tool.inputSchema, keptKeys);
  const parameters =
    Buffer.byteLength(JSON.stringify(kept ?? {})) > LARGEST_SCHEMA
      ? mapSchema(kept, ({ description: _, ...schema }) => schema)
      : kept;
  const text = JSON.stringify({ name: tool.name.replace(/\W/g, "_"), description, parameters });
  return { kind: "tool", name: tool.name, id, file: server.file, text };
}

function keptKeys(schema: JsonObject): JsonObject {
  return {
    ...Object.fromEntries(Object.entries(schema).filter(([key]) => SCHEMA_KEYS.has(key))),
    ...(schema.const !== undefined && { enum: [schema.const] }),
    ...(schema.type === "object" && !schema.properties && { properties: {} }),
    ...(schema.type === "array" && !schema.items && { items: { type: "string" } }),
  };
}
