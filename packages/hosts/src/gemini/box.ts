import { type JsonObject, NATIVE, type Plugin, ROOT_MARK, settingVariable, unsupported } from "@hostpack/core";
import {
  allServers,
  type Box,
  binsByPath,
  isTemplate,
  mapValues,
  type OtherServer,
  type Packing,
  SERVER_ENTRY,
  type SupportSubject,
  serveResources,
  serverStrings,
  serveTools,
} from "@hostpack/host-kit";
import { EXTENSION_NAME, EXTENSION_PATH, GEMINI_MANIFEST, withExtensionPath } from "./layout";
import { packHooks } from "./pack-hooks";
import { geminiName, proseEmitters } from "./pack-prose";
import { contextFiles, packRules } from "./pack-rules";
import { FORWARDED_SETTINGS } from "./runtime";

/** Gemini CLI 0.72.0 keeps a variable that looks secret from a server, unless the server's `env` asks for it. */
function forwarding(pairs: readonly (readonly [name: string, from: string])[]): JsonObject | undefined {
  return pairs.length ? Object.fromEntries(pairs.map(([name, from]) => [name, `\${${from}:-}`])) : undefined;
}

function translateServer(server: OtherServer, packing: Packing, subject: SupportSubject): JsonObject | undefined {
  if (serverStrings(server).some((text) => text.includes("${PLUGIN_DATA}"))) {
    packing.report(subject, unsupported("it gives a server no data folder to put for ${PLUGIN_DATA}"));
    return undefined;
  }
  if (server.url === undefined) {
    const { command, args, env, passEnv = [] } = server;
    const variables = { ...forwarding(passEnv.map((name) => [name, name])), ...mapValues(env, withExtensionPath) };
    return {
      command: withExtensionPath(command),
      args: args?.map(withExtensionPath),
      env: Object.keys(variables).length ? variables : undefined,
    };
  }
  const { url, transport = "http", bearerTokenEnv: token } = server;
  const headers = token ? { ...server.headers, Authorization: `Bearer \${${token}}` } : server.headers;
  return { type: transport, url, headers: headers && { ...headers } };
}

/** The host asks for these as it installs, and hands them over in the variables that every box reads. */
function declaredSettings({ name, settings }: Plugin): JsonObject[] | undefined {
  const declared = Object.entries(settings).map(([key, setting]) => ({
    name: setting.title ?? key,
    description: setting.description + (setting.default === undefined ? "" : ` (Default: ${setting.default})`),
    envVar: settingVariable(name, key),
    sensitive: setting.secret || undefined,
  }));
  return declared.length ? declared : undefined;
}

function writeManifest(packing: Packing): void {
  const { plugin } = packing;
  const { name, version, description } = plugin;
  if (!EXTENSION_NAME.test(name)) {
    const message = `Gemini CLI does not install a plugin named "${name}".`;
    packing.error("name-invalid", plugin.configFile, message, "Use only letters, digits and hyphens.");
  }
  const env = forwarding(
    Object.keys(plugin.settings).map((key) => [
      FORWARDED_SETTINGS.prefix + key.toUpperCase(),
      settingVariable(name, key),
    ]),
  );
  const mcpServers = allServers(packing, { command: "node", args: [`${EXTENSION_PATH}/${SERVER_ENTRY}`], env });
  const [contextFileName, settings] = [contextFiles(packing), declaredSettings(plugin)];
  packing.addJson(GEMINI_MANIFEST, { name, version, description, contextFileName, settings, mcpServers });
}

export const geminiBox: Box = {
  name: "gemini",
  manifestPath: GEMINI_MANIFEST,
  ownBranch: true,
  addedToolArguments: ["wait_for_previous"],
  rootInText: { skill: EXTENSION_PATH, agent: EXTENSION_PATH },
  runtimeName: (plugin, reference) => geminiName(plugin, reference, ROOT_MARK),
  emit: {
    ...proseEmitters,
    rule: packRules,
    hook: packHooks,
    tool: serveTools,
    resource: serveResources((resource) =>
      isTemplate(resource) ? unsupported("it reads only the resources that a server lists one by one") : NATIVE,
    ),
    bin: binsByPath,
    server: translateServer,
    // They go into the manifest.
    settings() {},
  },
  finish: writeManifest,
};
