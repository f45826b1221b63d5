import {
  type Command,
  type Piece,
  type Plugin,
  type ProsePart,
  type Reference,
  type Skill,
  unsupported,
} from "@hostpack/core";
import {
  addSkillFolder,
  binCommand,
  type Emitters,
  flatName,
  fullDescription,
  type Packing,
  renderBody,
  reportShadowedCommands,
  reportUnusedKeys,
  scriptCommand,
  standardKeys,
} from "@hostpack/host-kit";
import { writeMarkdown } from "@hostpack/text";
import { stringify as writeToml } from "smol-toml";
import { agentTools } from "./agent-tools";
import type { GeminiBlocks } from "./descriptor";
import { facts } from "./facts";
import { EXTENSION_PATH } from "./layout";
import { keptLiteral } from "./literal";

/** The first character of what Gemini CLI 0.72.0 fills in or runs in a command's text. */
const COMMAND_SYNTAX = /[!@](?=\{)|\{(?=\{args\}\})/g;
/** Likewise in an agent's, where a variable that it does not know keeps the agent from starting. */
const AGENT_SYNTAX = /\$(?=\{(?!extensionPath\})\w+\})/g;

function agentName(name: string): string {
  return flatName(name)
    .toLowerCase()
    .replace(/[^\w-]/g, "-");
}

/** `root` stands for the plugin's folder. */
export function geminiName(plugin: Plugin, { to, name }: Reference, root: string): string {
  if (to === "tool") return facts.mcpToolName(plugin.name, plugin.server.name, name);
  if (to === "command") return `/${name.replaceAll("/", ":")}`;
  if (to === "bin") return binCommand(plugin, name, root);
  return to === "agent" ? agentName(name) : name;
}

function textOf(packing: Packing, part: ProsePart): string {
  const folder = `${EXTENSION_PATH}/skills/${part.name}`;
  const isCommand = part.kind === "command";
  return renderBody(packing, part, {
    pathless: isCommand,
    name(reference) {
      if (reference.to === "script") return scriptCommand(part as Skill, reference.name, folder);
      if (reference.to === "file") return `${folder}/${reference.name}`;
      return geminiName(packing.plugin, reference, isCommand ? "<the extension's folder>" : EXTENSION_PATH);
    },
  });
}

/** Puts the host's own syntax for each placeholder that it has. The others are left for `renderBody` to word. */
function commandPieces(packing: Packing, command: Command): Piece[] {
  const literal = (text: string): string => keptLiteral(packing, command, text, COMMAND_SYNTAX);
  const pieces = (command.body.gemini ?? []).map((piece): Piece => {
    if (typeof piece === "string") return literal(piece);
    if (piece.kind === "raw")
      return { ...piece, text: literal(piece.text).replace(/\$ARGUMENTS(?![\w[])/g, "{{args}}") };
    // It ends a command at the first brace that has no partner.
    if (piece.kind === "shell")
      return /[{}]/.test(piece.command) ? { ...piece, command: literal(piece.command) } : `!{${piece.command}}`;
    return piece;
  });
  // It does not split the arguments. It appends them only to a text that has no place for them.
  const takesWhole = (piece: Piece): boolean =>
    typeof piece !== "string" && piece.kind === "argument" && (!piece.name || piece.name === command.arguments.join());
  return pieces.map((piece) => (takesWhole(piece) ? "{{args}}" : piece));
}

export const proseEmitters: Emitters = {
  skill(skills, packing) {
    for (const skill of skills) {
      const body = textOf(packing, skill);
      const frontmatter = {
        name: skill.name,
        description: fullDescription(packing, skill, body),
        ...standardKeys(skill),
      };
      if (skill.invocation !== "both") {
        const why = unsupported("both the user and the model can start every skill");
        packing.report(skill, why, { option: `invocation: "${skill.invocation}"` });
      }
      if (skill.allowedTools) packing.report(skill, unsupported("a skill grants no tools"), { option: "allowedTools" });
      reportUnusedKeys(packing, skill, frontmatter);
      addSkillFolder(packing, skill.name, skill, frontmatter, body);
    }
  },

  agent(agents, packing) {
    for (const agent of agents) {
      const body = keptLiteral(packing, agent, textOf(packing, agent), AGENT_SYNTAX);
      const { model, temperature, maxTurns, timeoutMinutes }: GeminiBlocks["agent"] = agent.blocks.gemini ?? {};
      // Any other key makes it drop the agent.
      const frontmatter = {
        name: agentName(agent.name),
        description: fullDescription(packing, agent, body),
        tools: agentTools(packing, agent),
        ...{ model, temperature, max_turns: maxTurns, timeout_mins: timeoutMinutes },
      };
      reportUnusedKeys(packing, agent, frontmatter);
      packing.addText(`agents/${frontmatter.name}.md`, writeMarkdown(frontmatter, body), agent.file);
    }
  },

  command(commands, packing) {
    for (const command of commands) {
      const prompt = textOf(packing, { ...command, body: { gemini: commandPieces(packing, command) } });
      const description = fullDescription(packing, command, prompt);
      // The model can start no command.
      reportUnusedKeys(packing, command, { description, "disable-model-invocation": true });
      const toml = writeToml({ description, prompt });
      packing.addText(`commands/${command.name}.toml`, toml, command.file);
    }
    reportShadowedCommands(packing);
  },
};
