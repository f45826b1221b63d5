import {
  asText,
  type ContextCost,
  type ContextItem,
  checkServerLaunch,
  child,
  FileTree,
  type HostReader,
  type HostView,
  holdsObject,
  type PluginFiles,
  toPlugin,
  toProcess,
} from "@hostpack/host-kit/read";
import { facts } from "../facts";
import { MANIFEST, ROOT_VARIABLE } from "../layout";

/** Only a bundle that hostpack built has one. Another's manifest often lies in a repository whose server is not built yet. */
function serverName(tree: FileTree): string | undefined {
  return asText(child(child(child(tree.json(MANIFEST), "_meta"), "hostpack"), "server")?.value);
}

function read(files: PluginFiles): HostView | undefined {
  const tree = new FileTree(files);
  const name = serverName(tree);
  if (!name) return undefined;
  const manifest = tree.json(MANIFEST);
  const start = child(child(manifest, "server"), "mcp_config");
  const servers = holdsObject(start) ? [toProcess(name, start)] : [];
  return toPlugin(tree, { host: "mcpb", layout: "mcpb", manifest, servers });
}

/** How Claude Desktop words a request is not known, so these are the server's own texts. */
const contextCost: ContextCost = {
  budgets: [],
  showsDescriptions: true,
  idOf: (_plugin, _kind, name) => name,
  skills: (_plugins, budget) => ({ budget, entries: [], needed: 0 }),
  rest: (_plugin, servers) => ({
    standing: servers.flatMap(({ name: server, file, instructions, tools }): ContextItem[] => [
      ...(instructions ? [{ kind: "server" as const, name: server, id: server, file, text: instructions }] : []),
      ...tools.map(({ name, description, inputSchema }): ContextItem => {
        return { kind: "tool", name, id: name, file, text: JSON.stringify({ name, description, inputSchema }) };
      }),
    ]),
    onDemand: [],
  }),
};

export const reader: HostReader = {
  read,
  claimsManifest: (tree) => !!serverName(tree),
  manifestIsCommon: true,
  contextCost,
  checks: {
    install(plugin, report) {
      for (const server of plugin.servers)
        checkServerLaunch(server, { host: facts.title, roots: [ROOT_VARIABLE] }, report);
    },
    toolPrefix: (plugin) => `${plugin}:`,
  },
};
