import type { FoundMarkdown, HostView } from "@hostpack/host-kit/read";
import {
  asText,
  asTexts,
  atKey,
  checkLaunch,
  checkPlaceholders,
  checkTimeoutInSeconds,
  findHooks,
  type Report,
  suggest,
} from "@hostpack/host-kit/read";
import * as z from "zod";
import { facts } from "../../facts";
import { filterFault } from "./hooks";
import { checkInlineCommands } from "./inline-commands";
import { LAUNCH_RULES } from "./servers";
import { AGENT_KEYS, KEYS_IGNORED_IN_PLUGIN_AGENTS, SKILL_KEYS, TOOLS, toolPrefix } from "./vocabulary";

const toolList = z.union([z.string(), z.array(z.string())]);
const TYPES: Record<string, [z.ZodType, string]> = {
  shell: [z.enum(["bash", "powershell"]), "bash or powershell"],
  metadata: [z.object({}), "a mapping"],
  "allowed-tools": [toolList, "text or a list of names"],
  tools: [toolList, "text or a list of names"],
};

export function checkMarkdown(plugin: HostView, report: Report): void {
  const { skills, agents } = plugin;
  const commands = plugin.commands.filter(({ file }) => !file.endsWith(".json"));
  for (const part of [...skills, ...commands]) {
    checkKeys(part, SKILL_KEYS, report);
    checkOwnHooks(part, report);
    checkInlineCommands(part, report);
    const length = [part.description, asText(part.frontmatter.when_to_use)].filter(Boolean).join(" - ").length;
    if (length > facts.maxSkillDescriptionLength) {
      const message = `Claude Code cuts the description at 1,536 characters; it has ${length}.`;
      report.warning(
        "description-too-long",
        message,
        "Shorten it, and put when to use it first.",
        atKey(part, "description"),
      );
    }
  }
  for (const { name, file } of commands.filter((command) => skills.some((skill) => skill.name === command.name))) {
    const message = `In Claude Code this command hides the skill named ${name}.`;
    report.warning("name-shadowed", message, "Rename one of them.", { file });
  }
  for (const agent of agents) {
    checkKeys(agent, AGENT_KEYS, report);
    checkAgentTools(agent, plugin, report);
  }
  for (const part of [...skills, ...commands, ...agents]) {
    // An empty description is the documented way to keep a part unlisted.
    if (!part.description && !part.unreadable && part.frontmatter.description !== "") {
      const message = "It has no description, so Claude Code cannot tell the model when to use it.";
      report.warning("description-missing", message, "Add `description:` to its frontmatter.", {
        file: part.file,
        line: 1,
      });
    }
    checkNamedParts(part, plugin, report);
  }
  const fromRoot = "Give the path from ${CLAUDE_PLUGIN_ROOT}: only a skill has a folder of its own.";
  checkPlaceholders([...commands, ...agents], /\$\{CLAUDE_SKILL_DIR\}(?=\/)/, "Claude Code", fromRoot, report);
  const unfilled = /\$CLAUDE_(?:PLUGIN_ROOT|SKILL_DIR)(?=\/)|\$\{CLAUDE_PLUGIN_(?:DIR|PATH)\}|\$\{PLUGIN_ROOT\}/;
  checkPlaceholders(
    [...skills, ...commands, ...agents],
    unfilled,
    "Claude Code",
    "Write ${CLAUDE_PLUGIN_ROOT}, with the braces.",
    report,
  );
}

function checkKeys(part: FoundMarkdown, known: readonly string[], report: Report): void {
  const { name = "" } = part.frontmatter;
  if (
    (typeof name !== "string" && name !== null) ||
    part.repairs.some((repair) => repair.startsWith("`name` is unquoted"))
  ) {
    report.error(
      "frontmatter-value-invalid",
      "Claude Code refuses a `name` that YAML does not read as text.",
      "Put it in double quotes.",
      atKey(part, "name"),
    );
  }
  for (const [key, value] of Object.entries(part.frontmatter)) {
    const [schema, wanted] = Object.hasOwn(TYPES, key) ? (TYPES[key] ?? []) : [];
    if (!known.includes(key)) {
      const isUserOnly = known === AGENT_KEYS && KEYS_IGNORED_IN_PLUGIN_AGENTS.includes(key);
      const message = `Claude Code ignores \`${key}\`${isUserOnly ? " in a plugin's agent" : " here"}.`;
      const meant = { tools: "allowed-tools", "allowed-tools": "tools" }[key as "tools"];
      const fix = suggest(typeof meant === "string" ? meant : key, known, "Remove it, or move it under `metadata`.");
      report.warning("frontmatter-key-ignored", message, fix, atKey(part, key));
    } else if (schema && value !== null && !schema.safeParse(value).success) {
      report.error(
        "frontmatter-value-invalid",
        `Claude Code drops \`${key}\`, which must be ${wanted}.`,
        "Correct the value.",
        atKey(part, key),
      );
    }
  }
}

/** Hooks in the frontmatter, which start when the skill is invoked. */
function checkOwnHooks(part: FoundMarkdown, report: Report): void {
  const place = atKey(part, "hooks");
  for (const hook of findHooks({ file: part.file, path: [], value: part.frontmatter.hooks ?? {} })) {
    const { event, command, args } = hook;
    if (command) checkLaunch({ subject: `Its ${event} hook`, command, args, place }, LAUNCH_RULES, report);
    checkTimeoutInSeconds(hook, "Claude Code", report, "timeout", place);
    const [reason, fix] = filterFault(hook) ?? [];
    if (reason && fix)
      report.error("hook-dropped", `Claude Code never runs its ${event} hook, because ${reason}.`, fix, place);
  }
}

function checkAgentTools(agent: FoundMarkdown, plugin: HostView, report: Report): void {
  const names = asTexts(agent.frontmatter.tools).flatMap(
    (text) => text.replace(/\([^()]*\)/g, "").match(/[^\s,]+/g) ?? [],
  );
  const unknown = names.filter((name) => name !== "*" && !name.startsWith("mcp__") && !TOOLS.includes(name));
  const place = atKey(agent, "tools");
  if (unknown.length > 0) {
    const isEmpty = unknown.length === names.length;
    const message = `Claude Code has no tool named ${unknown.join(", ")}${isEmpty ? ", and an agent with no tool left fails to start" : ""}.`;
    report[isEmpty ? "error" : "warning"](
      "agent-tool-unknown",
      message,
      suggest(unknown[0] ?? "", TOOLS, "Remove or rename it."),
      place,
    );
  }
  for (const { name: server } of plugin.servers) {
    const short = names.find((name) => name.startsWith(`mcp__${server}__`));
    const prefix = toolPrefix(plugin.name, server);
    if (!short || names.some((name) => name.startsWith(prefix))) continue;
    const message = `${short} is not what Claude Code calls a tool of the plugin's server.`;
    report.warning("agent-tool-unknown", message, `Write ${short.replace(`mcp__${server}__`, prefix)}.`, place);
  }
}

/** Skills that an agent preloads, the agent that a skill forks into, and servers in tool names. */
function checkNamedParts(part: FoundMarkdown, plugin: HostView, report: Report): void {
  const own = `${plugin.name}:`;
  const named = { skills: [...plugin.skills, ...plugin.commands], agent: plugin.agents };
  for (const [key, parts] of Object.entries(named).filter(([key]) => key in part.frontmatter)) {
    const names = parts.flatMap(({ name, frontmatter }) => [own + name, own + asText(frontmatter.name)]);
    for (const name of asTexts(part.frontmatter[key]).flatMap((text) => text.split(/[\s,]+/))) {
      if (!name.startsWith(own) || names.includes(name)) continue;
      report.error(
        "part-missing",
        `\`${key}\` names ${name}, which the plugin lacks.`,
        suggest(name, names, "Add it, or correct the name."),
        atKey(part, key),
      );
    }
  }
  const stem = toolPrefix(plugin.name, "").slice(0, -2);
  const prefixes = plugin.servers.map(({ name }) => toolPrefix(plugin.name, name));
  for (const [name] of `${JSON.stringify(part.frontmatter)}${part.body}`.matchAll(/mcp__plugin_[\w-]+__[\w-]*/g)) {
    if (!name.startsWith(stem) || prefixes.some((prefix) => name.startsWith(prefix))) continue;
    report.warning(
      "tool-missing",
      `It names ${name}, and the plugin has no such server.`,
      `Add the server "${name.slice(stem.length).split("__")[0]}", or correct the name.`,
      { file: part.file },
    );
  }
}
