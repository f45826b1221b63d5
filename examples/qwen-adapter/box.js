// The layout of an extension for Qwen Code 0.24.4.
import {
  addClaudeStyleHooks,
  addSkillFolder,
  allServers,
  anchoredMatcher,
  binCommand,
  binsByPath,
  checkReference,
  flatName,
  fullDescription,
  isToolReference,
  mapValues,
  nativeBut,
  placeHooks,
  ROOT_MARK,
  relativeName,
  renderBody,
  reportUnusedKeys,
  SERVER_ENTRY,
  serverStrings,
  serveTools,
  settingsFromEnvironment,
  standardKeys,
  unsupported,
  writeMarkdown,
} from "hostpack/host";
import { facts } from "./facts.js";
import { TOOLS } from "./runtime.js";

/** @import { Agent, Box, Emitters, Hook, Packing, Plugin, ProsePart, Reference, Selector } from "hostpack/host" */

export const MANIFEST = "qwen-extension.json";
export const HOOKS_FILE = "hooks/hooks.json";
/** The only name for the box's folder that it fills in everywhere. */
const ROOT = "${CLAUDE_PLUGIN_ROOT}";
const NO_DATA_FOLDER = unsupported("it gives a plugin no data folder");
/** A Markdown agent lists its tools under Claude Code's names. */
const WRITTEN_TOOLS = new Map([
  ["Bash", "run_shell_command"],
  ["Write", "write_file"],
  ["Edit", "edit"],
  ["NotebookEdit", "notebook_edit"],
  ["Read", "read_file"],
  ["Grep", "grep_search"],
  ["Glob", "glob"],
  ["WebFetch", "web_fetch"],
  ["WebSearch", "web_search"],
  ["Skill", "skill"],
]);

/** @param {string} text */
const withRoot = (text) => text.replaceAll("${PLUGIN_ROOT}", ROOT);

/** @type {(plugin: Plugin, reference: Reference) => string} */
function nameOf(plugin, { to, name }) {
  if (to === "tool") return facts.mcpToolName(plugin.name, plugin.server.name, name);
  if (to === "skill") return `${plugin.name}:${name}`;
  if (to === "command") return `/${name.replaceAll("/", ":")}`;
  return to === "bin" ? binCommand(plugin, name, ROOT_MARK) : flatName(name);
}

/** @type {(packing: Packing, part: ProsePart) => { body: string, description: string }} */
function textOf(packing, part) {
  // The model is told a skill's folder, and not an agent's or a command's.
  const body = renderBody(packing, part, {
    pathless: part.kind !== "skill",
    name: (reference) => relativeName(reference, part, packing.plugin) ?? nameOf(packing.plugin, reference),
  });
  return { body, description: fullDescription(packing, part, body) };
}

/** @type {(packing: Packing, agent: Agent, selector: Selector) => string[]} */
function toolNames(packing, agent, selector) {
  const { plugin } = packing;
  if (selector === "mcp") return plugin.tools.map(({ name }) => facts.mcpToolName("", plugin.server.name, name));
  if (typeof selector === "string") return selector === "other" ? [] : TOOLS[selector];
  if (isToolReference(selector)) {
    checkReference(packing, selector, agent);
    return [nameOf(plugin, selector)];
  }
  if (selector.tool) return [facts.mcpToolName("", selector.server, selector.tool)];
  packing.report(agent, unsupported("it wants each tool's name"), { option: `all the tools of ${selector.server}` });
  return [];
}

/** @type {(packing: Packing, agent: Agent) => string[] | undefined} */
function agentTools(packing, agent) {
  const written = agent.frontmatter.tools?.toString().match(/[^,\s][^,]*/g) ?? undefined;
  const lists = [
    agent.tools?.flatMap((selector) => toolNames(packing, agent, selector)),
    written?.map((name) => WRITTEN_TOOLS.get(name.trim()) ?? name.trim().replace(/^mcp__plugin_[^_]+_/, "mcp__")),
    Array.isArray(agent.frontmatter.tools) ? [] : undefined,
    /** @type {string[] | undefined} */ (agent.blocks.qwen?.tools),
  ].filter((list) => list !== undefined);
  if (lists.length && !lists.flat().length) {
    const why = unsupported("it would give the agent every tool");
    packing.report(agent, why, { option: "an empty list of tools", essential: true });
  }
  return lists.length ? lists.flat() : undefined;
}

/** @type {(packing: Packing, hook: Hook, script: string) => string} */
function scriptCommand(packing, hook, script) {
  const differs = nativeBut("it is given Qwen Code's names for tools, and a call goes ahead if it times out");
  packing.report(hook, differs, { option: "the script" });
  if (script.includes("${PLUGIN_DATA}"))
    packing.report(hook, NO_DATA_FOLDER, { option: "PLUGIN_DATA", essential: true });
  // In brackets of its own, neither an `exit` nor a comment in it can skip what follows.
  return hook.onError === "deny" ? `(${withRoot(script)}\n)` : withRoot(script);
}

/** @type {Emitters} */
const emit = {
  skill(skills, packing) {
    for (const skill of skills) {
      const { body, description } = textOf(packing, skill);
      const frontmatter = {
        name: skill.name,
        description,
        "disable-model-invocation": skill.invocation === "user" || undefined,
        "user-invocable": skill.invocation === "model" ? false : undefined,
        ...standardKeys(skill),
      };
      if (skill.allowedTools) {
        packing.report(skill, unsupported("this adapter grants a skill no tools"), { option: "allowedTools" });
      }
      reportUnusedKeys(packing, skill, frontmatter);
      addSkillFolder(packing, skill.name, skill, frontmatter, body);
    }
  },

  agent(agents, packing) {
    for (const agent of agents) {
      const { body, description } = textOf(packing, agent);
      const name = flatName(agent.name);
      const frontmatter = { name, description, model: agent.blocks.qwen?.model, tools: agentTools(packing, agent) };
      const [variable] = /\$\{[a-z_]\w*\}/i.exec(body) ?? [];
      const why = unsupported("it takes that for a variable of its own, and the agent does not start");
      if (variable) packing.report(agent, why, { option: `the text ${variable}`, essential: true });
      reportUnusedKeys(packing, agent, frontmatter);
      packing.addText(`agents/${name}.md`, writeMarkdown(frontmatter, body), agent.file);
    }
  },

  command(commands, packing) {
    for (const command of commands) {
      const { body, description } = textOf(packing, command);
      const frontmatter = { description, "disable-model-invocation": command.frontmatter["disable-model-invocation"] };
      const [syntax] = /\{\{args\}\}|[!@]\{/.exec(body) ?? [];
      if (syntax) {
        const message = `Qwen Code fills in or runs ${syntax} in the command ${command.name}, and has no escape for it.`;
        packing.warn("text-interpreted", command.file, message, "Reword it, unless you mean that.");
      }
      reportUnusedKeys(packing, command, frontmatter);
      packing.addText(`commands/${command.name}.md`, writeMarkdown(frontmatter, body), command.file);
    }
  },

  hook(hooks, packing) {
    const entries = placeHooks(packing, hooks, "hooks").map(({ hook, path, patterns, timeout }) => {
      // It ignores `args`. It runs on Node itself, so a plain line does in place of `launchHook`.
      const run = hook.command === undefined ? `node "${ROOT}/${path}"` : scriptCommand(packing, hook, hook.command);
      if (hook.onError === "deny" && packing.plugin.whenNodeIsMissing !== "deny") {
        packing.report(hook, unsupported("a guard that cannot start blocks the call"), { option: "whenNodeIsMissing" });
      }
      const handler = {
        type: "command",
        // It lets a call through after any failure but exit code 2, even when Node is missing.
        command: hook.onError === "deny" ? `${run} || exit 2` : run,
        // From 1,000 on it counts milliseconds.
        timeout: timeout < 1000 ? timeout : timeout * 1000,
      };
      return { hook, matcher: anchoredMatcher(patterns), handler };
    });
    addClaudeStyleHooks(packing, HOOKS_FILE, entries);
  },

  server(server, packing, subject) {
    if (serverStrings(server).some((text) => text.includes("${PLUGIN_DATA}"))) {
      packing.report(subject, NO_DATA_FOLDER);
      return undefined;
    }
    if (server.url === undefined) {
      return {
        command: withRoot(server.command),
        args: server.args?.map(withRoot),
        env: mapValues(server.env, withRoot),
      };
    }
    const { url, transport, bearerTokenEnv } = server;
    const headers = { ...server.headers, Authorization: server.headers?.Authorization };
    if (bearerTokenEnv) headers.Authorization = `Bearer \${${bearerTokenEnv}}`;
    return { [transport === "sse" ? "url" : "httpUrl"]: url, headers };
  },

  tool: serveTools,
  bin: binsByPath,
  settings: settingsFromEnvironment,
};

/** @type {Box} */
export const box = {
  name: "qwen",
  manifestPath: MANIFEST,
  ownBranch: true,
  runtimeName: nameOf,
  emit,
  finish(packing) {
    const { name, version, description } = packing.plugin;
    const mcpServers = allServers(packing, { command: "node", args: [`${ROOT}/${SERVER_ENTRY}`] });
    packing.addJson(MANIFEST, { name, version, description, mcpServers });
  },
};
