import {
  type BoxFile,
  type BundledPackage,
  compareText,
  type Diagnostic,
  error,
  type Plugin,
  servedParts,
  warning,
} from "@hostpack/core";
import { REMOTE_BOX } from "@hostpack/hosts";
import type { LoadedPlugin } from "../load/load-plugin";
import { originOf } from "../load/loading";
import { planBox } from "./plan-box";
import { type RemoteGap, type RemoteScope, scopeToRemote } from "./remote-scope";
import { PLUGIN_COPY, planRemoteServer } from "./remote-server";

/** What `server.url` adds to the output. Each list of files is sorted, with paths relative to its `folder`. */
export interface PlannedRemote {
  url?: string;
  /** The Agent Plugins folder: `remote/<plugin>`. */
  folder: string;
  files: BoxFile[];
  gaps: RemoteGap[];
  /** Absent when no tool can be served. */
  server?: { folder: string; files: BoxFile[]; tools: string[]; hasAuthorize: boolean; packages: BundledPackage[] };
}

/** These are about the hosts that read the local box. `RemoteScope.gaps` speaks for this folder. */
const ABOUT_LOCAL_HOSTS = /^(support-|skill-truncated)/;

/** The standard layout, with the URL where the stdio server would be. */
async function planFolder(
  loaded: LoadedPlugin,
  { plugin, leftOut }: RemoteScope,
  url: string | undefined,
  diagnostics: Diagnostic[],
): Promise<BoxFile[]> {
  const own = url && servedParts(plugin).length ? { [plugin.server.name]: { url, blocks: {} } } : {};
  const packable: Plugin = {
    ...plugin,
    tools: [],
    resources: [],
    mcpServers: { ...own, ...plugin.mcpServers },
    // Naming these is no error: the tools are behind the URL, and the rest has been reported.
    unloaded: [...plugin.unloaded, ...[...plugin.tools, ...leftOut].map(({ kind, name }) => `${kind}:${name}`)],
  };
  const found: Diagnostic[] = [];
  const { files } = await planBox({ ...loaded, plugin: packable }, loaded.hosts.box(REMOTE_BOX), found);
  diagnostics.push(...found.filter(({ code }) => !ABOUT_LOCAL_HOSTS.test(code)));
  return files;
}

function checkUrl({ plugin, tree }: LoadedPlugin, scope: RemoteScope, diagnostics: Diagnostic[]): string | undefined {
  const { url } = plugin.server;
  if (!url) return undefined;
  const where = { file: plugin.configFile, line: originOf({ tree }, plugin.configFile).lineOf(["server", "url"]) };
  if (url.includes("${")) {
    const message = "server.url holds a placeholder, which the Agent Plugins standard does not fill in.";
    diagnostics.push(error("option-invalid", message, "Write the address out.", where));
    return undefined;
  }
  if (!servedParts(scope.plugin).length && !plugin.unloaded.length) {
    const message = "server.url is set, but the plugin has no tool that can be served, so no server was built.";
    diagnostics.push(
      warning("remote-left-out", message, "Add a tool that sets neither hosts nor needs, or remove server.url.", where),
    );
  }
  return url;
}

/**
 * Turns the plugin model into files for hosts that run no local code. `isLocal` is for a server that runs here, and not
 * at its URL.
 */
export async function planRemote(
  loaded: LoadedPlugin,
  diagnostics: Diagnostic[],
  isLocal: boolean,
): Promise<PlannedRemote> {
  const scope = scopeToRemote(loaded.plugin);
  diagnostics.push(...scope.diagnostics);
  const { name, tools } = scope.plugin;
  const url = checkUrl(loaded, scope, diagnostics);
  const files = await planFolder(loaded, scope, url, diagnostics);
  const remote = { url, folder: `remote/${name}`, files, gaps: scope.gaps };
  const server = servedParts(scope.plugin).length
    ? await planRemoteServer(loaded, scope, { url, isLocal }, diagnostics)
    : undefined;
  if (!server) return remote;
  const copy = files.map((file) => ({ ...file, path: `${PLUGIN_COPY}/${file.path}` }));
  return {
    ...remote,
    server: {
      // No plugin's name has an underscore, so this cannot clash with another plugin's folder.
      folder: `${remote.folder}_server`,
      files: [...server.files, ...copy].sort((a, b) => compareText(a.path, b.path)),
      tools: tools.map((tool) => tool.name),
      hasAuthorize: server.hasAuthorize,
      packages: server.packages.map(({ notice: _notice, ...identity }) => identity),
    },
  };
}
