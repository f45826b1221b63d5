import { emulated, type JsonObject, ROOT_MARK, settingVariable, unsupported } from "@hostpack/core";
import { type Box, SERVER_ENTRY } from "../box";
import { commonManifest } from "../packing/manifest";
import type { Packing, Subject } from "../packing/packing";
import {
  mapValues,
  type OtherServer,
  otherServers,
  serverStrings,
  settingsSubject,
  unknownPlaceholders,
} from "../packing/servers";
import { reportToolsToReaders } from "../packing/tools";
import { codex } from "./host";
import { codexName, packProse } from "./pack-prose";
import { codexInterface, packCodexHooks } from "./pack-shared";

// In its own layout 0.177.3 expands no placeholder; a server reaches its files by starting in the plugin's root.
const fromRoot = (text: string): string => text.replaceAll("${PLUGIN_ROOT}", ".");

function translateServer(packing: Packing, server: OtherServer, subject: Subject): JsonObject | undefined {
  const literal = unknownPlaceholders(server, ["PLUGIN_ROOT"]);
  if (literal.length) {
    const why = unsupported("it leaves placeholders as they are; passEnv and bearerTokenEnv work in every host");
    packing.report(codex, subject, why, { option: literal.join(", ") });
  }
  if (server.url === undefined) {
    const { command, args, env, passEnv } = server;
    const cwd = serverStrings(server).some((text) => text.includes("${PLUGIN_ROOT}")) ? "." : undefined;
    const entry = { command: fromRoot(command), args: args?.map(fromRoot), cwd, env: mapValues(env, fromRoot) };
    return { ...entry, env_vars: passEnv && [...passEnv], ...server.blocks.codex };
  }
  if (server.transport === "sse") {
    packing.report(codex, subject, unsupported("it has no SSE transport"));
    return undefined;
  }
  const { url, headers, bearerTokenEnv } = server;
  return { url, http_headers: headers && { ...headers }, bearer_token_env_var: bearerTokenEnv, ...server.blocks.codex };
}

function packServers(packing: Packing): void {
  const { plugin } = packing;
  const variables = Object.keys(plugin.settings).map((key) => settingVariable(plugin.name, key));
  const approvals = plugin.tools.flatMap(({ name, blocks }) =>
    blocks.codex?.approval_mode ? [[name, blocks.codex]] : [],
  );
  const own = {
    command: "node",
    args: [`./${SERVER_ENTRY}`],
    cwd: ".",
    env_vars: variables.length ? variables : undefined,
    tools: approvals.length ? Object.fromEntries(approvals) : undefined,
  };
  const others = otherServers(packing, (server, subject) => translateServer(packing, server, subject));
  const mcpServers = { ...(packing.hasServer ? { [plugin.server.name]: own } : {}), ...others };
  if (Object.keys(mcpServers).length) packing.addJson(".mcp.json", { mcpServers });
}

export const codexBox: Box = {
  name: "codex",
  readers: [codex],
  cataloguePath: ".agents/plugins/marketplace.json",
  catalogue: ({ name }, entries) => ({
    name,
    plugins: entries.map(({ plugin, source }) => ({
      name: plugin.name,
      version: plugin.version,
      description: plugin.description,
      source: { source: "local", path: source },
      category: Object(plugin.blocks.codex?.interface).category,
    })),
  }),
  runtimeName: (plugin, reference) =>
    reference.to === "bin" ? `node "${ROOT_MARK}/bin/${reference.name}"` : codexName(plugin, reference),

  pack(packing) {
    const { plugin } = packing;
    packing.addJson(".codex-plugin/plugin.json", {
      ...commonManifest(plugin),
      interface: codexInterface(packing, ".codex-plugin"),
    });
    packProse(packing);
    packCodexHooks(packing, "hooks");
    packServers(packing);
    reportToolsToReaders(packing);
    if (Object.keys(plugin.settings).length) {
      packing.report(
        codex,
        settingsSubject(plugin),
        emulated("users set environment variables, or settings.json in the data folder"),
      );
    }
    for (const bin of plugin.bins) packing.report(codex, bin, emulated("it is not on PATH, so ref.bin gives its path"));
  },
};
