import { type JsonObject, ROOT_MARK, settingVariable, unsupported } from "@hostpack/core";
import type { Packing, SupportSubject } from "@hostpack/host-kit";
import {
  allServers,
  type Box,
  binCommand,
  binsByPath,
  commonManifest,
  deliverRules,
  mapValues,
  type OtherServer,
  ROOT_FROM_SKILL,
  SERVER_ENTRY,
  serveResources,
  serverStrings,
  serveTools,
  settingsFromEnvironment,
  startedInProject,
  unknownPlaceholders,
} from "@hostpack/host-kit";
import { addApprovalNotice } from "./approval-notice";
import { codexName, proseEmitters } from "./pack-prose";
import { codexInterface, packCodexHooks } from "./pack-shared";

export const CODEX_MANIFEST = ".codex-plugin/plugin.json";
export const CODEX_CATALOGUE = ".agents/plugins/marketplace.json";

// In its own layout 0.177.3 expands no placeholder; a server reaches its files by starting in the plugin's root.
const fromRoot = (text: string): string => text.replaceAll("${PLUGIN_ROOT}", ".");

function translateServer(server: OtherServer, packing: Packing, subject: SupportSubject): JsonObject | undefined {
  const literal = unknownPlaceholders(server, ["PLUGIN_ROOT"]);
  if (literal.length) {
    const why = unsupported("it leaves placeholders as they are; passEnv and bearerTokenEnv work in every host");
    packing.report(subject, why, { option: literal.join(", ") });
    packing.covers("variable-unfilled", subject.file);
  }
  if (server.url === undefined) {
    const cwd = serverStrings(server).some((text) => text.includes("${PLUGIN_ROOT}")) ? "." : undefined;
    const { command, args, env } = cwd ? startedInProject(server, packing, subject) : server;
    const passEnv = cwd && server.cwd ? new Set([...(server.passEnv ?? []), "PWD"]) : server.passEnv;
    const entry = { command: fromRoot(command), args: args?.map(fromRoot), cwd, env: mapValues(env, fromRoot) };
    return { ...entry, env_vars: passEnv && [...passEnv], ...server.blocks.codex };
  }
  if (server.transport === "sse") {
    packing.report(subject, unsupported("it has no SSE transport"));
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
  const mcpServers = allServers(packing, own);
  if (mcpServers) packing.addJson(".mcp.json", { mcpServers });
}

export const codexBox: Box = {
  name: "codex",
  manifestPath: CODEX_MANIFEST,

  catalogue: {
    path: CODEX_CATALOGUE,
    write: ({ name }, entries) => ({
      name,
      plugins: entries.map(({ plugin, source }) => ({
        name: plugin.name,
        version: plugin.version,
        description: plugin.description,
        source: { source: "local", path: source },
        category: Object(plugin.blocks.codex?.interface).category,
      })),
    }),
  },
  rootInText: { agent: ROOT_FROM_SKILL, command: ROOT_FROM_SKILL },
  skillSigil: "$",
  runtimeName: (plugin, reference) =>
    reference.to === "bin" ? binCommand(plugin, reference.name, ROOT_MARK) : codexName(plugin, reference),

  emit: {
    ...proseEmitters,
    rule: deliverRules,
    hook: (hooks, packing) => packCodexHooks(hooks, packing, "hooks"),
    tool: serveTools,
    resource: serveResources(),
    bin: binsByPath,
    server: translateServer,
    settings: settingsFromEnvironment,
  },
  finish(packing) {
    const { plugin } = packing;
    packing.addJson(CODEX_MANIFEST, {
      ...commonManifest(plugin),
      interface: codexInterface(packing, ".codex-plugin"),
    });
    packServers(packing);
    if (plugin.hooks.some(({ onError }) => onError === "deny")) addApprovalNotice(packing);
  },
};
