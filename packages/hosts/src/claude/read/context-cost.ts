import type { FoundMarkdown, HostView } from "@hostpack/host-kit/read";
import {
  asObject,
  asText,
  asTexts,
  type ContextCost,
  type ContextItem,
  type ContextParts,
  isTrue,
  type KnownServer,
  type SkillBudget,
  type SkillEntry,
  type SkillListing,
  sum,
} from "@hostpack/host-kit/read";
import stringWidth from "string-width";
import { facts } from "../facts";

// Every figure and wording here is Claude Code 2.1.358's.
const LONGEST_DESCRIPTION = facts.maxSkillDescriptionLength;
const MOST_ESCAPES = 167;
const LONGEST_INSTRUCTIONS = facts.maxInstructionsLength;
const LONGEST_TOOL_DESCRIPTION = { standing: facts.maxToolDescriptionLength, deferred: 16_384 };
/** The size of its own skills, with their line ends. Two of them get room for a description only after all plugins. */
const BUILT_IN = 6316;

export const claudeContextCost: ContextCost = {
  budgets: [
    { models: "Opus with a 1M window", limit: 30_000, unit: "characters", builtIn: BUILT_IN },
    { models: "Sonnet 4.5 and Haiku 4.5", limit: 8000, unit: "characters", builtIn: BUILT_IN },
  ],
  showsDescriptions: true,
  skills,
  rest,
  idOf: (plugin, kind, name) => `${kind === "server" ? "plugin:" : ""}${plugin.name}:${name}`,
};

const byLocale = new Intl.Collator("en").compare;

/** Each name stays. Descriptions are handed out whole, first come first served, and measured in terminal columns. */
function skills(plugins: readonly HostView[], budget: SkillBudget): SkillListing {
  const offered = [
    ...plugins.flatMap((plugin) => inFolderOrder(plugin.commands).flatMap((part) => entryOf(plugin, "command", part))),
    ...plugins.flatMap((plugin) =>
      plugin.skills.toSorted((a, b) => byLocale(a.name, b.name)).flatMap((part) => entryOf(plugin, "skill", part)),
    ),
  ];
  // A command hides the skill of the same name.
  const first = new Map(offered.toReversed().map((entry) => [entry.id, entry]));
  const whole = offered.filter((entry) => first.get(entry.id) === entry);
  let room = budget.limit - budget.builtIn - sum(whole.map(({ bare }) => stringWidth(bare) + 1));
  const entries = whole.map(({ bare, ...entry }): SkillEntry => {
    const extra = stringWidth(entry.text) - stringWidth(bare);
    if (extra > room) return { ...entry, text: bare, fate: "loses-description" };
    room -= extra;
    return entry;
  });
  return { budget, entries, needed: sum(whole.map(({ text }) => stringWidth(text) + 1)) };
}

/** A folder's files come before its subfolders. */
function inFolderOrder(commands: readonly FoundMarkdown[]): FoundMarkdown[] {
  const folder = ({ name }: FoundMarkdown): string => name.slice(0, name.lastIndexOf(":") + 1);
  const depthFirst = (a: string, b: string): number =>
    a === b ? 0 : a === "" ? -1 : b === "" ? 1 : a.startsWith(b) ? -1 : b.startsWith(a) ? 1 : byLocale(a, b);
  return commands.toSorted((a, b) => depthFirst(folder(a), folder(b)) || byLocale(a.file, b.file));
}

function entryOf(plugin: HostView, kind: SkillEntry["kind"], part: FoundMarkdown): (SkillEntry & { bare: string })[] {
  const { name, file, frontmatter } = part;
  const when = part.unreadable ? undefined : asText(frontmatter.when_to_use);
  if (isTrue(frontmatter["disable-model-invocation"]) || !(part.description || when)) return [];
  const wanted = [part.description ?? firstLine(part.body), when].filter(Boolean).join(" - ");
  const overflow = [...wanted.slice(0, LONGEST_DESCRIPTION).matchAll(/[<>]/g)][MOST_ESCAPES]?.index;
  const escaped = (overflow === undefined ? wanted : `${wanted.slice(0, overflow)}…`)
    .replace(/[\r\n\t]+/g, " ")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;");
  const isLong = escaped.length > LONGEST_DESCRIPTION;
  const description = isLong ? `${escaped.slice(0, LONGEST_DESCRIPTION - 1)}…` : escaped;
  const id = `${plugin.name}:${name}`;
  const written = asText(frontmatter.name);
  const alias = written && id.replace(/[^:]*$/, () => written.replace(`${plugin.name}:`, ""));
  const bare = `- ${id}${alias && alias !== id ? ` (${alias})` : ""}`;
  const text = `${bare}: ${description}`;
  return [
    {
      kind,
      plugin: plugin.name,
      name,
      id,
      file,
      text,
      bare,
      fate: "listed",
      ...((isLong || overflow !== undefined) && { cut: true }),
    },
  ];
}

function firstLine(body: string): string {
  const line = (/\S.*/.exec(body)?.[0] ?? "").replace(/^#+\s+/, "").trim();
  return line.length > 100 ? `${line.slice(0, 97)}...` : line;
}

function rest(plugin: HostView, servers: readonly KnownServer[]): ContextParts {
  const item = (kind: ContextItem["kind"], { name, file, body }: FoundMarkdown, text = body): ContextItem => ({
    kind,
    name,
    id: `${plugin.name}:${name}`,
    file,
    text,
  });
  const isForced = ({ frontmatter }: FoundMarkdown): boolean => isTrue(frontmatter["force-for-plugin"]);
  const tools = servers.map((server) => toolsOf(plugin, server));
  const agents = plugin.agents.toSorted((a, b) => byLocale(a.name, b.name));
  return {
    standing: [
      ...agents.map((agent) => item("agent", agent, agentLine(plugin, agent))),
      ...servers.flatMap((server) => instructionsOf(plugin, server)),
      ...tools.flatMap(({ standing }) => standing),
      ...plugin.outputStyles.filter(isForced).map((style) => item("output-style", style, style.body.trim())),
    ],
    onDemand: [
      ...plugin.skills.map((skill) => item("skill", skill)),
      ...plugin.commands.map((command) => item("command", command)),
      ...agents.map((agent) => item("agent", agent)),
      ...tools.flatMap(({ onDemand }) => onDemand),
      ...plugin.outputStyles.filter((style) => !isForced(style)).map((style) => item("output-style", style)),
    ],
  };
}

function agentLine(plugin: HostView, agent: FoundMarkdown): string {
  const frontmatter = agent.unreadable ? {} : agent.frontmatter;
  const description = (agent.description ?? `Agent from ${plugin.name} plugin`).replace(
    /<(?!\/?(?:example|commentary)>)/g,
    "&lt;",
  );
  const allowed = toolNames(frontmatter.tools);
  const denied = toolNames(frontmatter.disallowedTools);
  const tools =
    allowed.length > 0 && !allowed.includes("*")
      ? allowed.filter((name) => !denied.includes(name)).join(", ") || "None"
      : `All tools${denied.length > 0 ? ` except ${denied.join(", ")}` : ""}`;
  return `- ${plugin.name}:${agent.name}: ${description} (Tools: ${tools})`;
}

/** Commas and spaces separate the names, except inside a rule's brackets. */
function toolNames(value: unknown): string[] {
  return asTexts(value).flatMap((text) => text.match(/(?:[^\s,(]|\([^)]*\)?)+/g) ?? []);
}

function instructionsOf(plugin: HostView, { name, file, instructions }: KnownServer): ContextItem[] {
  if (!instructions) return [];
  const id = `plugin:${plugin.name}:${name}`;
  const text = `## ${id}\n${truncate(instructions, LONGEST_INSTRUCTIONS).replaceAll("<", "&lt;")}`;
  return [{ kind: "server", name, id, file, text }];
}

/** A tool stands in the context by name alone, unless it or its server asks to be always loaded. */
function toolsOf(plugin: HostView, server: KnownServer): ContextParts {
  const parts: ContextParts = { standing: [], onDemand: [] };
  const always = plugin.servers.find(({ name }) => name === server.name)?.value.alwaysLoad === true;
  for (const { name, description, inputSchema, _meta } of server.tools) {
    const id = facts.mcpToolName(plugin.name, server.name, name);
    const item = (text: string): ContextItem => ({ kind: "tool", name, id, file: server.file, text });
    const definition = (longest: number): ContextItem =>
      item(
        JSON.stringify({
          name: id,
          description: truncate(asText(description) ?? "", longest),
          input_schema: inputSchema,
        }),
      );
    if (always || asObject(_meta)?.["anthropic/alwaysLoad"] === true) {
      parts.standing.push(definition(LONGEST_TOOL_DESCRIPTION.standing));
    } else {
      parts.standing.push(item(id));
      parts.onDemand.push(definition(LONGEST_TOOL_DESCRIPTION.deferred));
    }
  }
  return parts;
}

function truncate(text: string, longest: number): string {
  return text.length > longest ? `${text.slice(0, longest)}… [truncated]` : text;
}
