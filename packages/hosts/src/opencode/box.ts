import { type JsonObject, ROOT_MARK, type Rule } from "@hostpack/core";
import {
  addEntryModule,
  allServers,
  type Box,
  binsByPath,
  commonManifest,
  deliverRules,
  flatName,
  inProcessHooks,
  type OtherServer,
  type Packing,
  reportShadowedCommands,
  SERVER_ENTRY,
  serveResources,
  serveTools,
  settingsFromEnvironment,
  toolsNeed,
} from "@hostpack/host-kit";
import { writeMarkdown } from "@hostpack/text";
import { nodeStandIns } from "./as-node";
import {
  type BoxContents,
  BUN_CONFIG,
  ENTRY_MODULE,
  MANIFEST,
  ROOT_SLOT,
  RUNTIME_FOLDER,
  SERVERS_FILE,
} from "./layout";
import { nameInOpenCode, packAgent, packCommand, packSkill } from "./pack-prose";

/** In the manifest's keywords. It is how OpenCode's users search npm, and how `check` knows the box. */
export const KEYWORD = "opencode-plugin";

type Listed = Pick<BoxContents, "skills" | "agents" | "commands" | "rules">;

const listings = new WeakMap<Packing, Listed>();

function listedIn(packing: Packing): Listed {
  const listed = listings.get(packing) ?? { skills: [], agents: [], commands: [], rules: [] };
  listings.set(packing, listed);
  return listed;
}

/** The entry module fills in the placeholders. */
function translateServer(server: OtherServer): JsonObject {
  if (server.url === undefined) {
    const { command, args, env } = server;
    return { command, args: args && [...args], env: env && { ...env } };
  }
  const token = server.bearerTokenEnv;
  const headers = token ? { ...server.headers, Authorization: `Bearer \${${token}}` } : server.headers;
  return { url: server.url, headers: headers && { ...headers } };
}

/** Whether a command line that the build or the author wrote may start `node`. */
function namesNode({ plugin: { bins, skills, hooks, mcpServers } }: Packing): boolean {
  return (
    bins.length > 0 ||
    skills.some(({ scripts }) => Object.keys(scripts).length > 0) ||
    hooks.some(({ speaks }) => speaks) ||
    Object.values(mcpServers).some((server) => server.url === undefined && server.command === "node")
  );
}

function packRuntime(packing: Packing): void {
  const standIns = namesNode(packing) ? Object.entries(nodeStandIns()) : [];
  for (const [name, text] of standIns)
    packing.files.push({ path: `${RUNTIME_FOLDER}/${name}`, data: Buffer.from(text), executable: name === "node" });
  if (packing.hasServer || standIns.length)
    packing.addText(BUN_CONFIG, "# Keeps a project's own bunfig.toml away from the plugin's code.\n");
}

function finish(packing: Packing): void {
  const { plugin, hasServer } = packing;
  const keywords = [...new Set([...(plugin.keywords ?? []), KEYWORD])];
  // Bun needs no `type`, which would make Node take the plugin's bins and .js scripts for ES modules.
  packing.addJson(MANIFEST, { ...commonManifest(plugin), keywords, main: ENTRY_MODULE });
  // For the plugin's own server, the entry module puts OpenCode's program in the place of Node.
  const mcpServers = allServers(packing, { command: "node", args: [`\${PLUGIN_ROOT}/${SERVER_ENTRY}`] });
  if (mcpServers) packing.addJson(SERVERS_FILE, { mcpServers });
  packRuntime(packing);
  const tools = plugin.tools.map(({ name }) => nameInOpenCode(plugin, { to: "tool", name }));
  const readers = plugin.hooks.filter(({ fields }) => fields?.includes("transcript"));
  addEntryModule(packing, ENTRY_MODULE, {
    ...listedIn(packing),
    server: hasServer ? { name: plugin.server.name, tools } : undefined,
    hasServers: !!mcpServers,
    toolsNeedSession: toolsNeed(plugin, "session"),
    readsTranscript: [...new Set(readers.map(({ event }) => event))],
  } satisfies BoxContents);
}

export const box: Box = {
  name: "opencode",
  manifestPath: MANIFEST,
  // Given a subfolder of a repository, 1.19.5 reports success and loads the root.
  ownBranch: true,
  rootInText: { agent: ROOT_SLOT, command: ROOT_SLOT },
  runtimeName: (plugin, reference) => nameInOpenCode(plugin, reference, ROOT_MARK),
  emit: {
    skill(skills, packing) {
      listedIn(packing).skills = skills.map((skill) => packSkill(packing, skill));
    },
    agent(agents, packing) {
      listedIn(packing).agents = agents.map((agent) => packAgent(packing, agent));
    },
    command(commands, packing) {
      listedIn(packing).commands = commands.map((command) => packCommand(packing, command));
      reportShadowedCommands(packing, ({ name }) => flatName(name));
    },
    rule(rules, packing) {
      const addAlwaysOn = ({ name, file }: Rule, text: string): void => {
        const path = `rules/${flatName(name)}.md`;
        packing.addText(path, writeMarkdown({ apply: "always" }, text), file);
        listedIn(packing).rules.push(path);
      };
      deliverRules(rules, packing, { addAlwaysOn, reachesSubagents: true });
    },
    hook: inProcessHooks,
    tool: serveTools,
    resource: serveResources(),
    bin: binsByPath,
    server: translateServer,
    settings: settingsFromEnvironment,
  },
  finish,
};
