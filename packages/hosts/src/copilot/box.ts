import { type JsonObject, nativeBut, ROOT_MARK } from "@hostpack/core";
import type { Packing, SupportSubject } from "@hostpack/host-kit";
import {
  allServers,
  type Box,
  binCommand,
  binsByPath,
  commonManifest,
  type OtherServer,
  ROOT_FROM_SKILL,
  SERVER_ENTRY,
  serveResources,
  serveTools,
  settingsFromEnvironment,
  startedInProject,
  toolsNeed,
} from "@hostpack/host-kit";
import { STANDARD_MANIFEST, STANDARD_SERVERS, standardSchema, userVariables } from "../agent-plugins/standard";
import { addCallerHook } from "./caller-hook";
import { COPILOT_FOLDER, copilotName, extensionEmitters, nameInBox } from "./pack-extension";
import { neutralName, packSkills } from "./pack-skills";

export const COPILOT_CATALOGUE = ".github/plugin/marketplace.json";

function translateServer(server: OtherServer, packing: Packing, subject: SupportSubject): JsonObject {
  const option = userVariables(server);
  if (option) {
    packing.report(subject, nativeBut("it passes on the user's variables, which the standard does not promise"), {
      option,
    });
    packing.covers("variable-unfilled", subject.file);
  }
  if (server.url === undefined) {
    const { command, args, env } = startedInProject(server, packing, subject);
    // `command` may hold no placeholder; the server starts in the plugin's root.
    return {
      type: "stdio",
      command: command.replace("${PLUGIN_ROOT}", "."),
      args: args && [...args],
      env: env && { ...env },
    };
  }
  const token = server.bearerTokenEnv;
  const headers = token ? { ...server.headers, Authorization: `Bearer \${${token}}` } : server.headers;
  return {
    type: server.transport === "sse" ? "sse" : "streamable-http",
    url: server.url,
    headers: headers && { ...headers },
  };
}

function packServers(packing: Packing): void {
  // No placeholder: Cursor expands none, and the standard starts a server in the plugin's root.
  const mcpServers = allServers(packing, { type: "stdio", command: "node", args: [`./${SERVER_ENTRY}`] });
  if (mcpServers) packing.addJson(STANDARD_SERVERS, { $schema: standardSchema("mcp"), mcpServers });
}

export const agentPluginsBox: Box = {
  name: "agent-plugins",
  manifestPath: STANDARD_MANIFEST,
  hooksIgnoredBy: ["Cline CLI 3.0.76", "Qwen Code 0.24.4"],
  catalogue: {
    path: COPILOT_CATALOGUE,
    write: ({ name, owner, description }, entries) => ({
      name,
      owner: { ...owner },
      metadata: { description },
      plugins: entries.map(({ plugin, source }) => ({
        name: plugin.name,
        source,
        version: plugin.version,
        description: plugin.description,
      })),
    }),
  },

  skillFolder: (plugin, skill) => nameInBox(plugin, "skill", skill),

  // 1.0.102 tells the model a command's folder, as it does a skill's. It tells an agent nothing.
  rootInText: { command: ROOT_FROM_SKILL },
  runtimeName(plugin, reference, host) {
    if (reference.to === "bin") return binCommand(plugin, reference.name, ROOT_MARK);
    if (host?.name === "copilot") return copilotName(plugin, reference);
    if (host && reference.to === "tool") return host.mcpToolName(plugin.name, plugin.server.name, reference.name);
    return neutralName(plugin, reference);
  },

  emit: {
    skill: packSkills,
    ...extensionEmitters,
    tool: serveTools,
    // Copilot CLI ignores them. They stay in the box for its other readers.
    resource: serveResources(),
    bin: binsByPath,
    server: translateServer,
    settings: settingsFromEnvironment,
  },
  finish(packing) {
    const { plugin } = packing;
    packing.addJson(STANDARD_MANIFEST, {
      $schema: standardSchema("plugin"),
      ...commonManifest(plugin),
      extensions: plugin.extensions,
    });
    packServers(packing);
    if (toolsNeed(plugin, "project") || toolsNeed(plugin, "session")) addCallerHook(packing, `${COPILOT_FOLDER}/hooks`);
  },
};
