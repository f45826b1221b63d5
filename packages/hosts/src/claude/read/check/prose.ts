import { posix } from "node:path";
import type { BodyLine, FoundMarkdown, FoundSkill, HostView, Report } from "@hostpack/host-kit/read";
import { asText, asTexts, atKey, bodyLines, isInstruction, suggest } from "@hostpack/host-kit/read";
import { parseRule, splitRules } from "../../permission-rules";
import { TOOLS, toolPrefix } from "./vocabulary";

// Text that sends the model to something which Claude Code 2.1.358 does not let it reach. It finds a skill by its bare
// name, but an agent or an MCP tool only by its full one.

const BUILT_IN_AGENTS = ["claude", "general-purpose", "Explore", "Plan", "statusline-setup"];
const AGENT_TYPE =
  /subagent_type["'`*]*(?:\s*[:=]\s*["'`*]*| (?:(?:set )?to |of |is )?["'`]+)([\w:/-]+(?:\.md)?)(?![\w:/<{$-])|\b(?:Task|Agent)\(["'`]?([\w:-]+)["'`]?[,)]/g;
const SLASH_COMMAND = /(?<=^|[\s`(])\/([\w-]+:[\w:-]*\w)(?![\w:<{$*[-])/g;
const SKILL_CALL =
  /\bSkill\(\s*(?:skill\s*[:=]\s*)?["'`]?([\w:-]+)|\bSkill`? tool (?:with|to (?:load|run|invoke|call|start)) (?:the |skill:? )?["'`]*\/?([\w:-]+)|\b(?:[Ii]nvoke|[Ll]oad|[Cc]all|[Uu]se|[Rr]un) the ["'`*]*\/?([\w:-]+)["'`*]* skill\b|\b[Ii]nvoke ["'`*]*\/?([\w-]+:[\w-]+)|([\w:-]+)["'`*]* (?:with|via|using|through) the `?Skill`? tool/g;
const TOOL_ORDER = /\b(?:[Uu]se|[Uu]sing|[Cc]all|[Ww]ith|[Vv]ia) the [`*]*(\w+)[`*]* tool\b/g;
const ASKS_USER = /\b(?:use|using|call|with|via) (?:the )?[`*]*AskUserQuestion\b/i;
/** A line that forbids something, leaves it to the user or only gives an example. */
const NO_ORDER =
  /\b(?:not|never|no|cannot|without|avoid|instead of|users?|suggest|recommend|example|assistant)\b|n't\b|e\.g\./i;
const ROOTED_PATH = /\$\{CLAUDE_(?:PLUGIN_ROOT|SKILL_DIR)\}"?\/([\w./-]*\w)/g;
const UNINSTALLED_PATH = /(?:~\/|\$HOME\/|(?<![\w/]))\.claude\/((?:skills|agents|commands)\/[\w./-]+\.\w+)/g;
const PLUGIN_PATH =
  /\b(?:[Rr]ead|[Ll]oad|[Oo]pen|[Rr]un|[Ff]ollow|bash|sh|node|python3?) `?(?:\.\/)?((?:skills|agents|references|scripts|templates)\/[\w./-]+\.\w+)/g;

interface Text {
  part: FoundMarkdown;
  lines: BodyLine[];
  plugin: HostView;
  report: Report;
}

function* matches(lines: readonly BodyLine[], pattern: RegExp): Generator<[name: string, line: BodyLine]> {
  for (const line of lines)
    for (const [, ...groups] of line.text.matchAll(pattern)) yield [groups.find(Boolean) ?? "", line];
}

function checkAgentNames({ part, lines, plugin, report }: Text): void {
  const own = `${plugin.name}:`;
  const names = plugin.agents.map(({ name }) => own + name);
  const forked = asText(part.frontmatter.agent);
  const uses = [
    ...[...matches(lines, AGENT_TYPE)].map(([name, { line }]) => ["subagent_type", name, line] as const),
    // One that has the prefix is checked with the rest of the frontmatter.
    ...(forked && !forked.startsWith(own) ? [["agent", forked, atKey(part, "agent").line] as const] : []),
  ];
  for (const [key, name, line] of uses) {
    if (BUILT_IN_AGENTS.includes(name) || names.includes(name)) continue;
    const place = { file: part.file, line };
    const last = name.replace(/\.md$/, "").split(/[:/]/).at(-1);
    const isOwn = name.startsWith(own) || !name.includes(":");
    const meant = isOwn && names.find((full) => full.endsWith(`:${last}`) || full.replace(":", "-") === name);
    if (meant) {
      const message = `Claude Code knows no agent "${name}": ${key} must be ${meant}.`;
      report.warning(
        "name-unreachable",
        message,
        `Name each of the plugin's agents in full, starting with "${own}".`,
        place,
      );
    } else if (name.startsWith(own) && last) {
      const fix = suggest(name, names, "Add the agent, or correct the name.");
      report.warning("part-missing", `${key} names ${name}, which the plugin lacks.`, fix, place);
    }
  }
}

function checkSkillNames({ part, lines, plugin, report }: Text): void {
  const own = `${plugin.name}:`;
  const skills = [...plugin.skills, ...plugin.commands];
  const names = skills.map(({ name }) => own + name);
  const orders = lines.filter(isInstruction);
  const has = (written: string): boolean =>
    skills.some(({ name, frontmatter }) => [name, frontmatter.name].includes(written.slice(own.length)));
  // A workflow is started like a command, and its name is in its code.
  const hasWorkflows = report.tree.isFolder("workflows") || plugin.manifest?.value.workflows;
  const absent = [...matches(hasWorkflows ? [] : orders, SLASH_COMMAND)].filter(
    ([name]) => name.startsWith(own) && !has(name),
  );
  for (const [written, { text, line }] of [...matches(orders, SKILL_CALL), ...absent]) {
    const name = written.startsWith(own) ? written.slice(own.length) : written;
    const target = skills.find((skill) => skill.name === name || skill.frontmatter.name === name);
    const place = { file: part.file, line };
    if (!target && name && name !== written) {
      const isAgent = plugin.agents.some((agent) => agent.name === name);
      const fix = isAgent ? "It is an agent: start it with the Agent tool." : "Add the skill, or correct the name.";
      const message = `It names the skill ${written}, which the plugin lacks.`;
      report.warning("part-missing", message, suggest(written, names, fix), place);
    }
    const isUserOnly = String(target?.frontmatter["disable-model-invocation"]) === "true";
    if (!isUserOnly || target === part || NO_ORDER.test(text)) continue;
    const message = `It tells the model to load ${own}${name}, which Claude Code lets only the user start.`;
    const fix = "Remove `disable-model-invocation` from that skill, or have the model ask the user to run it.";
    report.warning("reference-user-only", message, fix, place);
  }
}

function checkToolNames({ part, plugin, report }: Text): void {
  const text = `${asTexts(part.frontmatter["allowed-tools"]).join(" ")} ${part.body}`;
  for (const { name: server } of plugin.servers) {
    const prefix = toolPrefix(plugin.name, server);
    const slips = [server, `${plugin.name}_${server}`, plugin.name].map((name) => `mcp__${name}__`);
    // The plugin's name alone says which server is meant only where there is one.
    const short = slips.slice(0, plugin.servers.length > 1 ? 2 : 3).find((slip) => text.includes(slip));
    // Text that gives both spellings also serves users who set the server up themselves.
    if (!short || `${JSON.stringify(part.frontmatter)}${text}`.includes(prefix)) continue;
    const index = part.body.split("\n").findIndex((line) => line.includes(short));
    const place = index === -1 ? atKey(part, "allowed-tools") : { file: part.file, line: part.bodyLine + index };
    const message = `In Claude Code the tools of the plugin's server start with ${prefix}, and not with ${short}.`;
    report.warning("name-unreachable", message, "Write their full names.", place);
  }
}

function checkAgentsOwnTools({ part, lines, report }: Text): void {
  const listed = (key: string): string[] =>
    asTexts(part.frontmatter[key])
      .flatMap(splitRules)
      .flatMap((rule) => parseRule(rule)?.tool.replace(/^Task$/, "Agent") ?? []);
  const given = listed("tools");
  const asks = lines.find(
    ({ text, fence }) =>
      fence === undefined && ASKS_USER.test(text) && !/\b(?:not|never|no|cannot)\b|n't\b/i.test(text),
  );
  if (asks) {
    const message = "It tells the agent to use AskUserQuestion, which Claude Code gives to no subagent.";
    const fix = "Have the agent return its question, or move the step into a skill.";
    report.warning("tool-withheld", message, fix, { file: part.file, line: asks.line });
  }
  if (!given.some((tool) => TOOLS.includes(tool)) || given.includes("*")) return;
  for (const [tool, { text, line, fence }] of matches(lines, TOOL_ORDER)) {
    const isGiven = given.includes(tool.replace(/^Task$/, "Agent"));
    if (isGiven || tool === "AskUserQuestion" || fence !== undefined || !TOOLS.includes(tool) || NO_ORDER.test(text))
      continue;
    // An example of how the main agent starts this one.
    if (/^(?:Task|Agent)$/.test(tool) && text.includes(part.name)) continue;
    const message = `It tells the agent to use the ${tool} tool, which its \`tools\` leaves out.`;
    report.warning("tool-withheld", message, `Add ${tool} to \`tools\`, or reword the text.`, {
      file: part.file,
      line,
    });
  }
}

function checkPreloads({ part, plugin, report }: Text): void {
  for (const written of asTexts(part.frontmatter.skills).flatMap((text) => text.split(/[\s,]+/))) {
    const skill = plugin.skills.find(({ name }) => [name, `${plugin.name}:${name}`].includes(written));
    if (String(skill?.frontmatter["disable-model-invocation"]) !== "true") continue;
    const message = `Claude Code does not give the agent the skill ${written}, which only the user may start.`;
    const fix = "Remove `disable-model-invocation` from that skill.";
    report.warning("reference-user-only", message, fix, atKey(part, "skills"));
  }
}

function checkPaths({ part, lines, report }: Text, isSkill: boolean): void {
  const orders = lines.filter(isInstruction);
  const fix = "Start the path with ${CLAUDE_PLUGIN_ROOT}/.";
  // Text that uses the variable anywhere has told the model where the plugin is.
  if (part.body.includes("CLAUDE_PLUGIN_ROOT")) return;
  for (const [path, { line }] of matches(orders, UNINSTALLED_PATH)) {
    if (!report.tree.file(path) || path === part.file) continue;
    const message = `It sends the model to .claude/${path}, but Claude Code installs a plugin's files elsewhere.`;
    report.warning("path-relative", message, fix, { file: part.file, line });
  }
  // A skill comes with its folder's path.
  for (const [path, { line }] of isSkill ? [] : matches(orders, PLUGIN_PATH)) {
    if (!report.tree.file(path)) continue;
    const message = `It sends the model to ${path}, which the model looks for in the user's project and not in the plugin.`;
    report.warning("path-relative", message, fix, { file: part.file, line });
  }
}

/** The model reads a side file as it is, and its shell has neither variable. */
function checkSideFiles(skill: FoundSkill, plugin: HostView, report: Report): void {
  const { tree } = report;
  const { folder } = skill;
  for (const file of tree.under(folder).filter((path) => /(?<!\/SKILL|\/README)\.md$/.test(path))) {
    const body = new TextDecoder().decode(tree.file(file)?.data);
    if (body.includes("subagent_type") && skill.body.includes(posix.basename(file))) {
      const part = { ...skill, file, frontmatter: {}, body, bodyLine: 1 };
      checkAgentNames({ part, lines: bodyLines(part), plugin, report });
    }
    if (!body.includes("${CLAUDE_")) continue;
    // A path that the plugin lacks is a sample.
    const used = [...matches(bodyLines({ body, bodyLine: 1 }).filter(isInstruction), ROOTED_PATH)].find(
      ([path]) => tree.file(path) || tree.file(posix.join(folder, path)),
    );
    if (!used) continue;
    const message =
      "Claude Code fills in ${CLAUDE_PLUGIN_ROOT} and ${CLAUDE_SKILL_DIR} in SKILL.md, but not in a side file.";
    const fix = "Give the path from the skill's folder, or give it in SKILL.md.";
    report.warning("variable-unfilled", message, fix, { file, line: used[1].line });
  }
}

/** Scripts that the model starts in its shell, which has none of a hook's variables. */
function checkShellScripts({ bins, skills, hookSources, serverSources }: HostView, report: Report): void {
  const launched = JSON.stringify([hookSources, serverSources, skills.map(({ frontmatter }) => frontmatter.hooks)]);
  const scripts = skills
    .flatMap(({ folder }) => report.tree.under(`${folder}/scripts`))
    .filter((path) => path.endsWith(".sh"));
  for (const file of [...bins.map((bin) => bin.file), ...scripts].filter((path) => !launched.includes(path))) {
    const text = new TextDecoder().decode(report.tree.file(file)?.data.subarray(0, 100_000));
    const index = text
      .split("\n")
      .findIndex((line) => /^(?!\s*(?:#|echo|printf))[^']*?(?<!\\)\$\{?CLAUDE_PLUGIN_ROOT\}?"?\//.test(line));
    if (index === -1 || /CLAUDE_PLUGIN_ROOT(?:=|:?[-=+?])|-[nz] "\$\{?CLAUDE_PLUGIN_ROOT/.test(text)) continue;
    const message = "The script reads $CLAUDE_PLUGIN_ROOT, which Claude Code does not set in the model's shell.";
    report.warning("variable-unset", message, 'Find the plugin from the script\'s own path: "$(dirname "$0")".', {
      file,
      line: index + 1,
    });
  }
}

export function checkProse(plugin: HostView, report: Report): void {
  const { skills, commands, agents } = plugin;
  for (const part of [...skills, ...commands, ...agents]) {
    const text = { part, lines: bodyLines(part), plugin, report };
    checkAgentNames(text);
    checkSkillNames(text);
    checkToolNames(text);
    checkPaths(text, "folder" in part);
    if (!agents.includes(part)) continue;
    checkAgentsOwnTools(text);
    checkPreloads(text);
  }
  for (const skill of skills) if (skill.folder !== ".") checkSideFiles(skill, plugin, report);
  checkShellScripts(plugin, report);
}
