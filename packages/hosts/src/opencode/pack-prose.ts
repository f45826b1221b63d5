import {
  type Agent,
  type Command,
  type JsonObject,
  type Piece,
  type Plugin,
  type ProsePart,
  type Reference,
  type Selector,
  type Skill,
  unsupported,
} from "@hostpack/core";
import {
  addSkillFolder,
  binCommand,
  checkReference,
  flatName,
  fullDescription,
  isToolReference,
  type Packing,
  relativeName,
  renderBody,
  reportUnusedKeys,
  standardKeys,
} from "@hostpack/host-kit";
import { writeMarkdown } from "@hostpack/text";
import { facts } from "./facts";
import { argumentSlot, type ListedAgent, type ListedPart, type ListedSkill, ROOT_SLOT } from "./layout";
import { OPENCODE_TOOLS, spellName } from "./tool-names";

/** A Markdown agent lists its tools under Claude Code's names. */
const WRITTEN_TOOLS: [RegExp, readonly string[]][] = [
  [/^Bash\b/, OPENCODE_TOOLS.shell],
  [/^(Write|Edit|MultiEdit)\b/, OPENCODE_TOOLS.edit],
  [/^(Task|Agent)\b/, OPENCODE_TOOLS.agent],
];

/** `root` stands for the plugin's folder. */
export function nameInOpenCode(plugin: Plugin, { to, name }: Pick<Reference, "to" | "name">, root = ROOT_SLOT): string {
  if (to === "tool") return facts.mcpToolName(plugin.name, plugin.server.name, name);
  if (to === "bin") return binCommand(plugin, name, root);
  return `${to === "command" ? "/" : ""}${plugin.name}:${flatName(name)}`;
}

function idOf({ plugin }: Packing, { name }: ProsePart): string {
  return `${plugin.name}:${flatName(name)}`;
}

export function packSkill(packing: Packing, skill: Skill): ListedSkill {
  const { plugin } = packing;
  // The model is told the skill's folder, and nothing in the text is filled in.
  const body = renderBody(packing, skill, {
    name: (reference) => relativeName(reference, skill, plugin) ?? nameInOpenCode(plugin, reference),
  });
  const { name, invocation } = skill;
  const [id, description] = [idOf(packing, skill), fullDescription(packing, skill, body)];
  const hidden = invocation === "user" || undefined;
  const frontmatter = { name: id, description, "disable-model-invocation": hidden, ...standardKeys(skill) };
  if (invocation === "model")
    packing.report(skill, unsupported("the user can always name a skill"), { option: 'invocation: "model"' });
  if (skill.allowedTools) packing.report(skill, unsupported("a skill cannot grant tools"), { option: "allowedTools" });
  reportUnusedKeys(packing, skill, frontmatter);
  addSkillFolder(packing, name, skill, frontmatter, body);
  return { id, description, file: `skills/${name}/SKILL.md`, invocation };
}

function addMarkdown(packing: Packing, part: ProsePart, own: JsonObject = {}): ListedPart {
  const body = renderBody(packing, part, { name: (reference) => nameInOpenCode(packing.plugin, reference) });
  const description = fullDescription(packing, part, body);
  const file = `${part.kind}s/${flatName(part.name)}.md`;
  const frontmatter = { description, ...own };
  reportUnusedKeys(packing, part, { name: part.name, ...frontmatter });
  packing.addText(file, writeMarkdown(frontmatter, body), part.file);
  return { id: idOf(packing, part), description, file };
}

function selectorNames(packing: Packing, agent: Agent, selector: Selector): readonly string[] {
  const { plugin } = packing;
  if (selector === "mcp")
    return [plugin.server.name, ...Object.keys(plugin.mcpServers)].map((server) => `${spellName(server)}_*`);
  if (typeof selector === "string") return selector === "other" ? [] : OPENCODE_TOOLS[selector];
  if (!isToolReference(selector))
    return [`${spellName(selector.server)}_${selector.tool ? spellName(selector.tool) : "*"}`];
  checkReference(packing, selector, agent);
  return [nameInOpenCode(plugin, selector)];
}

function writtenNames(written: string): readonly string[] {
  const [, server, tool] = /^mcp__(?:plugin_[^_]+_)?(.+?)(?:__(.+))?$/.exec(written) ?? [];
  if (server) return [`${server}_${tool ?? "*"}`];
  return WRITTEN_TOOLS.find(([pattern]) => pattern.test(written))?.[1] ?? [written.replace(/\(.*/s, "").toLowerCase()];
}

function agentTools(packing: Packing, agent: Agent): string[] | undefined {
  const written = agent.frontmatter.tools ?? undefined;
  const names =
    written === undefined ? undefined : [written].flat().flatMap((each) => String(each).split(/,(?![^(]*\))/));
  const lists = [
    agent.tools?.flatMap((selector) => selectorNames(packing, agent, selector)),
    names?.flatMap((name) => (name.trim() ? writtenNames(name.trim()) : [])),
    agent.blocks.opencode?.tools as string[] | undefined,
  ].filter((list) => list !== undefined);
  return lists.length ? [...new Set(lists.flat())] : undefined;
}

export function packAgent(packing: Packing, agent: Agent): ListedAgent {
  const own = { model: agent.blocks.opencode?.model as string | undefined, tools: agentTools(packing, agent) };
  return { ...addMarkdown(packing, agent, own), ...own };
}

export function packCommand(packing: Packing, command: Command): ListedPart {
  const withSlots = (piece: Piece): Piece => {
    if (typeof piece === "string") return piece;
    if (piece.kind === "raw") {
      const slot = (_whole: string, index?: string): string => argumentSlot(index ? Number(index) : undefined);
      return { ...piece, text: piece.text.replace(/\$ARGUMENTS(?:\[(\d+)\]|\b)/g, slot) };
    }
    if (piece.kind !== "argument") return piece;
    const index = piece.name ? command.arguments.indexOf(piece.name) : undefined;
    // `renderBody` reports one that is not declared.
    return index === -1 ? piece : argumentSlot(index);
  };
  return addMarkdown(packing, { ...command, body: { opencode: command.body.opencode?.map(withSlots) } });
}
