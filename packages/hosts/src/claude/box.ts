import { type Hook, type JsonObject, NATIVE, nativeBut } from "@hostpack/core";
import type { Packing } from "@hostpack/host-kit";
import {
  addClaudeStyleHooks,
  addIcon,
  allServers,
  anchoredMatcher,
  type Box,
  commonManifest,
  deliverRules,
  isTemplate,
  launchHook,
  mapValues,
  type OtherServer,
  type PlacedHook,
  placeHooks,
  SERVER_ENTRY,
  serveResources,
  serveTools,
  settingField,
} from "@hostpack/host-kit";
import { checkHookBlock } from "./check-block";
import { claudeName, proseEmitters } from "./pack-prose";
import { isRefusedName } from "./reserved-name";
import { residentHandler } from "./resident";
import { codec } from "./runtime";
import { addServerNotice } from "./server-notice";
import { CLAUDE_SETTINGS } from "./settings-source";
import { withOwnVariables } from "./variables";
import { addWindowsShims } from "./windows-bins";

export const CLAUDE_MANIFEST = ".claude-plugin/plugin.json";
export const CLAUDE_CATALOGUE = ".claude-plugin/marketplace.json";
const HOOKS_FILE = "hooks/hooks.json";

function handlerOf(packing: Packing, { hook, path = "", resident }: PlacedHook): JsonObject {
  const { plugin } = packing;
  if (hook.command !== undefined) return { type: "command", command: withOwnVariables(hook.command) };
  if (resident) return residentHandler(plugin.name, plugin.server.name, hook);
  // One line serves every system. Never `args`, which 2.1.138, Qwen Code 0.24.4 and Droid 0.215.0 drop.
  const launch = { hook, path, root: "${CLAUDE_PLUGIN_ROOT}", codec };
  return { type: "command", command: launchHook(packing, launch).portable };
}

function packHooks(hooks: Hook[], packing: Packing): void {
  const entries = placeHooks(packing, hooks, "hooks").map((placed) => {
    const { hook, patterns, timeout } = placed;
    checkHookBlock(packing, placed);
    const { matcher, ...options } = hook.blocks.claude ?? {};
    const onFailure = hook.onError === "deny" ? "block" : undefined;
    const handler = { ...handlerOf(packing, placed), timeout, onFailure, ...options };
    return { hook, matcher: anchoredMatcher(patterns) ?? (matcher as string | undefined), handler };
  });
  addClaudeStyleHooks(packing, HOOKS_FILE, entries);
  if (packing.hookPrograms.some(({ resident }) => resident)) addServerNotice(packing, HOOKS_FILE);
}

function translateServer(server: OtherServer): JsonObject {
  if (server.url === undefined) {
    const { command, args, env } = server;
    const entry = {
      command: withOwnVariables(command),
      args: args?.map(withOwnVariables),
      env: mapValues(env, withOwnVariables),
    };
    return { ...entry, ...server.blocks.claude };
  }
  const { transport = "http", url, headers, bearerTokenEnv } = server;
  const allHeaders = bearerTokenEnv ? { ...headers, Authorization: `Bearer \${${bearerTokenEnv}}` } : headers;
  return { type: transport, url, headers: allHeaders && { ...allHeaders }, ...server.blocks.claude };
}

function packServers(packing: Packing): void {
  const { plugin } = packing;
  // The host gives hooks these variables by itself, and a server none.
  const env = Object.keys(plugin.settings).map((key) => [
    CLAUDE_SETTINGS.prefix + key.toUpperCase(),
    `\${user_config.${key}}`,
  ]);
  const own = {
    command: "node",
    args: [`\${CLAUDE_PLUGIN_ROOT}/${SERVER_ENTRY}`],
    env: env.length ? Object.fromEntries(env) : undefined,
  };
  const mcpServers = allServers(packing, own);
  if (mcpServers) packing.addJson(".mcp.json", { mcpServers });
}

export const claudeBox: Box = {
  name: "claude",
  manifestPath: CLAUDE_MANIFEST,
  hooksIgnoredBy: ["OpenClaw 2026.9.6"],

  catalogue: {
    path: CLAUDE_CATALOGUE,
    write: ({ name, owner, description }, entries) => ({
      name,
      owner: { ...owner },
      description,
      plugins: entries.map(({ plugin, source }) => ({
        name: plugin.name,
        source,
        version: plugin.version,
        description: plugin.description,
      })),
    }),
  },
  runtimeName: (plugin, reference) => claudeName(plugin, reference),
  toolFields: ({ blocks }) => (blocks.claude?.alwaysLoad ? { _meta: { "anthropic/alwaysLoad": true } } : {}),

  emit: {
    ...proseEmitters,
    rule: (rules, packing) => deliverRules(rules, packing, { restartsSubagents: true }),
    hook: packHooks,
    tool: serveTools,
    // Seen in Claude Code 2.1.358.
    resource: serveResources((resource) =>
      isTemplate(resource) ? nativeBut("the model can read a filled-in URI, but cannot list templates") : NATIVE,
    ),
    server: translateServer,
    bin: addWindowsShims,
    // The manifest declares the settings.
    settings() {},
  },
  finish(packing) {
    const { plugin } = packing;
    if (isRefusedName(plugin.name)) {
      const message = `Claude Code's validator refuses the name ${plugin.name}: such names are kept for Anthropic.`;
      packing.warn("name-invalid", plugin.configFile, message, "Choose another name before you publish.");
      packing.covers("plugin-name-reserved", plugin.configFile);
    }
    const settings = Object.entries(plugin.settings).map(([key, setting]) => [key, settingField(key, setting)]);

    packing.addJson(CLAUDE_MANIFEST, {
      ...commonManifest(plugin),
      displayName: plugin.displayName,
      icon: addIcon(packing, ".claude-plugin"),
      userConfig: settings.length ? Object.fromEntries(settings) : undefined,
      ...plugin.blocks.claude,
    });
    packServers(packing);
  },
};
