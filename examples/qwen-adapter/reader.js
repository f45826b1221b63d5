// What Qwen Code 0.24.4 makes of a box, for `check`, `inspect` and `doctor`.
import {
  checkDropped,
  checkHookLaunch,
  checkMatcherSyntax,
  checkServerLaunch,
  child,
  dropIf,
  FileTree,
  findHooks,
  findMarkdown,
  findServers,
  findSkills,
  isTrue,
  nameByFrontmatter,
  openSources,
  toPlugin,
} from "hostpack/host";
import { HOOKS_FILE, MANIFEST } from "./box.js";
import { facts } from "./facts.js";

/** @import { ContextCost, ContextItem, FoundMarkdown, HostReader, HostView, SkillEntry } from "hostpack/host" */

const LAUNCH = { host: facts.title, roots: ["CLAUDE_PLUGIN_ROOT"] };
/** @type {Record<string, string>} */
const ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;" };

/** @type {ContextCost["idOf"]} */
const idOf = (plugin, kind, name) => (kind === "skill" ? `${plugin.name}:${name}` : name);

/** @type {(plugin: HostView, kind: "skill" | "command", part: FoundMarkdown) => SkillEntry[]} */
function entryOf(plugin, kind, { name, file, description = "", frontmatter }) {
  if (isTrue(frontmatter["disable-model-invocation"])) return [];
  const id = idOf(plugin, kind, name);
  const escaped = description.replace(/[&<>"']/g, (mark) => ENTITIES[mark] ?? mark);
  const about =
    kind === "skill"
      ? `${escaped} (extension)\n</description>\n<location>\nextension\n</location>`
      : `[${plugin.name}] ${escaped}\n</description>`;
  const text = `<skill>\n<name>\n${id}\n</name>\n<description>\n${about}\n</skill>`;
  return [{ kind, name, id, file, text, plugin: plugin.name, fate: "listed" }];
}

/** @type {ContextCost} */
const contextCost = {
  // Its limit for the list of skills has not been measured.
  budgets: [],
  showsDescriptions: true,
  idOf,
  skills(plugins, budget) {
    const entries = plugins.flatMap((plugin) => [
      ...plugin.skills.flatMap((skill) => entryOf(plugin, "skill", skill)),
      ...plugin.commands.flatMap((command) => entryOf(plugin, "command", command)),
    ]);
    return { budget, entries, needed: entries.map(({ text }) => text).join("").length };
  },
  rest(plugin, servers) {
    /** @type {Record<"standing" | "onDemand", ContextItem[]>} */
    const { standing, onDemand } = { standing: [], onDemand: [] };
    for (const kind of /** @type {const} */ (["skill", "command", "agent"])) {
      for (const { name, file, description, body } of plugin[`${kind}s`]) {
        const part = { kind, name, file, id: idOf(plugin, kind, name) };
        if (kind === "agent") standing.push({ ...part, text: `- **${name}**: ${description}` });
        onDemand.push({ ...part, text: body });
      }
    }
    for (const { name: server, file, instructions, tools } of servers) {
      if (instructions) standing.push({ kind: "server", name: server, id: server, file, text: instructions });
      for (const tool of tools) {
        const { name } = tool;
        const id = facts.mcpToolName(plugin.name, server, name);
        // The model gets the start of the description, and asks for the schema.
        const line = String(tool.description)
          .replace(/\n.*/s, "")
          .replace(/^(.{157}).{4,}/, "$1...");
        standing.push({ kind: "tool", name, id, file, text: `- "${id}": ${JSON.stringify(line)}` });
        onDemand.push({ kind: "tool", name, id, file, text: JSON.stringify(tool.inputSchema) });
      }
    }
    return { standing, onDemand };
  },
};

/** @type {HostReader} */
export const reader = {
  read(files) {
    const tree = new FileTree(files);
    if (!tree.file(MANIFEST)) return undefined;
    const manifest = tree.json(MANIFEST);
    const hookSources = openSources(tree, [], [HOOKS_FILE]);
    const servers = child(manifest, "mcpServers");
    return toPlugin(tree, {
      ...{ host: "qwen", layout: "qwen", manifest, hookSources },
      skills: findSkills(tree, ["skills"], { nested: "nowhere", namedByFrontmatter: true }).map((skill) =>
        dropIf(skill, !(skill.frontmatter.name && skill.description) && "it lacks a name or a description"),
      ),
      agents: findMarkdown(tree, ["agents"]).map(nameByFrontmatter),
      commands: findMarkdown(tree, ["commands"]),
      hooks: hookSources.flatMap((source) => findHooks(child(source, "hooks"))),
      servers: findServers(servers ? [servers] : []).map((server) => ({
        ...server,
        url: server.url ?? server.value.httpUrl?.toString(),
      })),
    });
  },
  checks: {
    install(plugin, report) {
      checkDropped(plugin.dropped, facts.title, report);
      for (const server of plugin.servers) checkServerLaunch(server, LAUNCH, report);
      for (const hook of plugin.hooks) {
        checkHookLaunch(hook, LAUNCH, report);
        checkMatcherSyntax(hook, facts.title, report);
      }
    },
    toolPrefix: (_plugin, server) => `mcp__${server}__`,
  },
  contextCost,
};
