import { type JsonObject, ROOT_MARK, unsupported } from "@hostpack/core";
import {
  addEntryModule,
  allServers,
  type Box,
  binCommand,
  commonManifest,
  inProcessHooks,
  type OtherServer,
  type Packing,
  ROOT_FROM_SKILL,
  SERVER_ENTRY,
  type SupportSubject,
  serveResources,
  serveTools,
  settingsFromEnvironment,
  toolListing,
} from "@hostpack/host-kit";
import { EXTENSION, type ExtensionData, MANIFEST, SERVERS_FILE } from "./layout";
import { piName, proseEmitters } from "./pack-prose";

function translateServer(server: OtherServer, packing: Packing, subject: SupportSubject): JsonObject | undefined {
  if (server.url === undefined) {
    const { command, args, env } = server;
    return { command, args: args && [...args], env: env && { ...env } };
  }
  const { url, transport, headers, bearerTokenEnv: token } = server;
  if (transport !== "sse")
    return { url, headers: { ...headers, ...(token && { Authorization: `Bearer \${${token}}` }) } };
  packing.report(subject, unsupported("it does not speak the SSE transport"));
  return undefined;
}

/** Adds the extension, if the plugin has anything that needs one. */
function packExtension(packing: Packing): boolean {
  const { plugin } = packing;
  const mcpServers = allServers(packing, { command: "node", args: [`\${PLUGIN_ROOT}/${SERVER_ENTRY}`] });
  if (mcpServers) packing.addJson(SERVERS_FILE, { mcpServers });
  const data: ExtensionData = {
    hasBins: plugin.bins.length > 0,
    hasServers: !!mcpServers,
    // Pi 1.10.0 does not show the instructions of a server whose tools the model calls directly.
    standingText: toolListing(plugin).instructions ?? "",
  };
  const isNeeded = packing.inProcessHooks.length > 0 || Object.values(data).some(Boolean);
  if (isNeeded) addEntryModule(packing, EXTENSION, data);
  return isNeeded;
}

/** A package for Pi 1.10.0. */
export const piBox: Box = {
  name: "pi",
  manifestPath: MANIFEST,
  ownBranch: true,
  rootInText: { agent: ROOT_FROM_SKILL },
  skillSigil: "/skill:",
  runtimeName: (plugin, reference) =>
    reference.to === "bin" ? binCommand(plugin, reference.name, ROOT_MARK) : piName(plugin, reference),
  emit: {
    ...proseEmitters,
    hook: inProcessHooks,
    tool: serveTools,
    resource: serveResources(),
    // The extension puts their folder on PATH.
    bin: () => {},
    server: translateServer,
    settings: settingsFromEnvironment,
  },
  finish(packing) {
    const { plugin } = packing;
    const listed = (path: string, isThere: unknown): string[] => (isThere ? [`./${path}`] : []);
    packing.addJson(MANIFEST, {
      ...commonManifest(plugin),
      keywords: [...new Set([...(plugin.keywords ?? []), "pi-package"])],
      pi: {
        extensions: listed(EXTENSION, packExtension(packing)),
        skills: listed("skills", plugin.skills.length + plugin.agents.length),
        prompts: listed("prompts", plugin.commands.length),
      },
    });
  },
};
