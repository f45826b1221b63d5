import { emulated, type JsonObject, nativeBut, ROOT_MARK, unsupported } from "@hostpack/core";
import { type Box, SERVER_ENTRY } from "../box";
import { codex } from "../codex/host";
import { codexInterface, packCodexHooks } from "../codex/pack-shared";
import { copilot } from "../copilot/host";
import { copilotName, nameInBox, packCopilotExtension } from "../copilot/pack-extension";
import { commonManifest } from "../packing/manifest";
import type { Packing, Subject } from "../packing/packing";
import { type OtherServer, otherServers, settingsSubject, unknownPlaceholders } from "../packing/servers";
import { reportToolsToReaders } from "../packing/tools";
import { neutralName, packSkills } from "./pack-skills";

// Codex 0.177.3 refuses to install 1.1.0, which is still a draft.
export const SCHEMAS = "https://agent-plugins.org/schemas/1.0.0";
const OPENAI = "com.openai";

function translateServer(packing: Packing, server: OtherServer, subject: Subject): JsonObject {
  const isLocal = server.url === undefined;
  const token = server.url !== undefined && server.bearerTokenEnv;
  const fromUser = [
    ...unknownPlaceholders(server, isLocal ? ["PLUGIN_ROOT", "PLUGIN_DATA"] : []),
    ...(token ? ["bearerTokenEnv"] : []),
    ...(isLocal && server.passEnv?.length ? ["passEnv"] : []),
  ].join(", ");
  if (fromUser) {
    packing.report(
      copilot,
      subject,
      nativeBut("it passes on the user's variables, which the standard does not promise"),
      { option: fromUser },
    );
    packing.report(codex, subject, unsupported("the standard has no way to pass on the user's variables"), {
      option: fromUser,
    });
  }
  if (server.url === undefined) {
    const { command, args, env } = server;
    // `command` may hold no placeholder; the server starts in the plugin's root.
    return {
      type: "stdio",
      command: command.replace("${PLUGIN_ROOT}", "."),
      args: args && [...args],
      env: env && { ...env },
    };
  }
  if (server.transport === "sse")
    packing.report(codex, subject, unsupported("it has no SSE transport"), { option: "the transport" });
  const headers = token ? { ...server.headers, Authorization: `Bearer \${${token}}` } : server.headers;
  return {
    type: server.transport === "sse" ? "sse" : "streamable-http",
    url: server.url,
    headers: headers && { ...headers },
  };
}

function packServers(packing: Packing): void {
  // No placeholder: Cursor expands none, and the standard starts a server in the plugin's root.
  const own = { [packing.plugin.server.name]: { type: "stdio", command: "node", args: [`./${SERVER_ENTRY}`] } };
  const others = otherServers(packing, (server, subject) => translateServer(packing, server, subject));
  const mcpServers = { ...(packing.hasServer ? own : {}), ...others };
  if (Object.keys(mcpServers).length)
    packing.addJson("mcp.json", { $schema: `${SCHEMAS}/mcp.schema.json`, mcpServers });
}

function reportTheRest(packing: Packing): void {
  const { plugin } = packing;
  // Emulating them as skills would show Copilot each of them twice.
  for (const part of [...plugin.agents, ...plugin.commands]) {
    packing.report(codex, part, unsupported(`it reads no ${part.kind}s from this box`));
  }
  for (const bin of plugin.bins) packing.reportToReaders(bin, emulated("it is not on PATH, so ref.bin gives its path"));
  if (!Object.keys(plugin.settings).length) return;
  const settings = settingsSubject(plugin);
  packing.report(copilot, settings, emulated("users set environment variables, or settings.json in the data folder"));
  packing.report(codex, settings, emulated("from this box, only settings.json in the data folder reaches the tools"));
}

export const agentPluginsBox: Box = {
  name: "agent-plugins",
  readers: [copilot, codex],
  cataloguePath: ".github/plugin/marketplace.json",
  catalogue: ({ name, owner, description }, entries) => ({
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

  skillFolder: (plugin, skill) => nameInBox(plugin, "skill", skill),

  runtimeName(plugin, reference, host) {
    if (reference.to === "bin") return `node "${ROOT_MARK}/bin/${reference.name}"`;
    if (host === copilot) return copilotName(plugin, reference);
    if (host && reference.to === "tool") return host.mcpToolName(plugin.name, plugin.server.name, reference.name);
    return neutralName(plugin, reference);
  },

  pack(packing) {
    const { plugin } = packing;
    packSkills(packing);
    packCopilotExtension(packing);
    const openai = { interface: codexInterface(packing, OPENAI), hooks: packCodexHooks(packing, OPENAI) };
    packing.addJson("plugin.json", {
      $schema: `${SCHEMAS}/plugin.schema.json`,
      ...commonManifest(plugin),
      extensions: {
        ...plugin.extensions,
        [OPENAI]: { ...plugin.extensions[OPENAI], ...JSON.parse(JSON.stringify(openai)) },
      },
    });
    packServers(packing);
    reportToolsToReaders(packing);
    reportTheRest(packing);
  },
};
