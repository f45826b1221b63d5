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

/** The text of each rule that is always on, from its emitter to the extension. */
const alwaysOn = new WeakMap<Packing, string[]>();

function packRules(rules: readonly Rule[], packing: Packing): void {
  const texts: string[] = [];
  alwaysOn.set(packing, texts);
  // There are no subagents that a rule could miss.
  deliverRules(rules, packing, { addAlwaysOn: (_rule, text) => texts.push(text), reachesSubagents: true });
}

/** Adds the extension, if the plugin has anything that needs one. */
function packExtension(packing: Packing): boolean {
  const { plugin } = packing;
  const mcpServers = allServers(packing, { command: "node", args: [`\${PLUGIN_ROOT}/${SERVER_ENTRY}`] });
  if (mcpServers) packing.addJson(SERVERS_FILE, { mcpServers });
  // Pi 1.10.0 does not show the instructions of a server whose tools the model calls directly.
  const texts = { plugin: toolListing(plugin).instructions, rules: alwaysOn.get(packing)?.join("\n\n") };
  const suffix = plugin.name.toLowerCase().replace(/[^\w-]/g, "_");
  const sections = Object.entries(texts).flatMap(([kind, text]) => (text ? [[`${kind}_${suffix}`, text]] : []));
  const data: ExtensionData = {
    hasBins: plugin.bins.length > 0,
    hasServers: !!mcpServers,
    sections: Object.fromEntries(sections),
  };
  const isNeeded = packing.inProcessHooks.length + sections.length > 0 || data.hasBins || data.hasServers;
  if (isNeeded) addEntryModule(packing, EXTENSION, data);
  return isNeeded;
}

/** A package for Pi 1.10.0. */
export const piBox: Box = {
  name: "pi",
  manifestPath: MANIFEST,
  ownBranch: true,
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
