import { emulated, type JsonObject, type Marketplace, unsupported } from "@hostpack/core";
import {
  addIcon,
  allServers,
  type Box,
  binsByPath,
  commonManifest,
  mapValues,
  type OtherServer,
  type Packing,
  SERVER_ENTRY,
  type SupportSubject,
  serveResources,
  serveTools,
  unknownPlaceholders,
} from "@hostpack/host-kit";
import { CURSOR_CATALOGUE, CURSOR_MANIFEST, ROOT, SERVERS_FILE, withRoot } from "./layout";
import { NO_DATA_FOLDER, packHooks } from "./pack-hooks";
import { cursorName, proseEmitters } from "./pack-prose";

/** Cursor's schemas are closed, and give a person no URL. */
function person({ name, email }: Marketplace["owner"]): JsonObject {
  return { name, email };
}

/** What stands between `${` and `}` in a server's entry, apart from the plugin's root. */
function variablesOf(server: OtherServer): string[] {
  const named = unknownPlaceholders(server, ["PLUGIN_ROOT"]).map((placeholder) => placeholder.slice(2, -1));
  return server.url !== undefined && server.bearerTokenEnv ? [...named, server.bearerTokenEnv] : named;
}

function translateServer(server: OtherServer, packing: Packing, subject: SupportSubject): JsonObject | undefined {
  const variables = variablesOf(server);
  const odd = variables.find((name) => name === "PLUGIN_DATA" || !/^\w+$/.test(name));
  if (odd !== undefined) {
    packing.report(subject, odd === "PLUGIN_DATA" ? NO_DATA_FOLDER : unsupported(`it cannot fill in \${${odd}}`));
    return undefined;
  }
  if (variables.length) {
    const how = emulated("users enter the value in Cursor, since a server gets none of their variables");
    packing.report(subject, how, { option: variables.join(", ") });
  }
  if (server.url === undefined)
    return {
      command: withRoot(server.command),
      args: server.args?.map(withRoot),
      env: mapValues(server.env, withRoot),
    };
  const token = server.bearerTokenEnv;
  const headers = token ? { ...server.headers, Authorization: `Bearer \${${token}}` } : server.headers;
  return { type: server.transport === "sse" ? "sse" : "http", url: server.url, headers: headers && { ...headers } };
}

/** The form that Cursor shows the user, and from which it fills the servers' entries. */
function variablesSchema({ plugin, servers }: Packing): JsonObject | undefined {
  // The author's own form, which is merged into the manifest, may say more about each variable.
  const own = plugin.nativeFiles.cursor?.find(({ path }) => path === CURSOR_MANIFEST);
  if (own && /"variables"\s*:/.test(Buffer.from(own.data).toString())) return undefined;
  const packed = Object.entries(plugin.mcpServers).filter(([name]) => Object.hasOwn(servers, name));
  const fields = packed.flatMap(([name, server]) =>
    variablesOf(server).map((title) => [title, { type: "string", title, description: `For the MCP server ${name}.` }]),
  );
  const properties = Object.fromEntries(fields);
  return fields.length ? { type: "object", properties, required: Object.keys(properties) } : undefined;
}

export const cursorBox: Box = {
  name: "cursor",
  manifestPath: CURSOR_MANIFEST,
  catalogue: {
    path: CURSOR_CATALOGUE,
    write: ({ name, owner, description }, entries) => ({
      name,
      owner: person(owner),
      metadata: { description },
      plugins: entries.map(({ plugin, source }) => ({ name: plugin.name, source, description: plugin.description })),
    }),
  },
  rootInText: { skill: ROOT },
  runtimeName: (plugin, reference) => cursorName(plugin, reference),

  emit: {
    ...proseEmitters,
    hook: packHooks,
    tool: serveTools,
    resource: serveResources(),
    bin: binsByPath,
    server: translateServer,
    settings(subject, packing) {
      packing.report(subject, emulated("users write settings.json in the data folder; only hooks get their variables"));
    },
  },
  finish(packing) {
    const { plugin } = packing;
    const mcpServers = allServers(packing, { command: "node", args: [`${ROOT}/${SERVER_ENTRY}`] });
    if (mcpServers) packing.addJson(SERVERS_FILE, { mcpServers });
    packing.addJson(CURSOR_MANIFEST, {
      ...commonManifest(plugin),
      displayName: plugin.displayName,
      author: plugin.author && person(plugin.author),
      logo: addIcon(packing, "assets")?.slice("./".length),
      variables: variablesSchema(packing),
    });
  },
};
