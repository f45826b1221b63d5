import { type JsonObject, type Rule, unsupported } from "@hostpack/core";
import {
  addEntryModule,
  allServers,
  type Box,
  commonManifest,
  deliverRules,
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
import { EXTENSION, type ExtensionData, MANIFEST, RULES_FOLDER, SERVERS_FILE } from "./layout";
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

function packRules(rules: readonly Rule[], packing: Packing): void {
  deliverRules(rules, packing, {
    addAlwaysOn: ({ name, file }, text) => packing.addText(`${RULES_FOLDER}/${name}.md`, `${text}\n`, file),
    // There are no subagents that a rule could miss.
    reachesSubagents: true,
  });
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
    instructions: toolListing(plugin).instructions,
    rules: packing.files.map(({ path }) => path).filter((path) => path.startsWith(`${RULES_FOLDER}/`)),
  };
  const isNeeded = packing.inProcessHooks.length + data.rules.length > 0 || data.hasBins || data.hasServers;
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
  runtimeName: piName,
  emit: {
    ...proseEmitters,
    rule: packRules,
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
