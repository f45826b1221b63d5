import { emulated, type JsonObject, type McpServer, type Plugin } from "@hostpack/core";
import type { Packing, SupportSubject } from "./packing";

export type OtherServer = Plugin["mcpServers"][string];

/** Every string of a server's entry in which a placeholder may stand. */
export function serverStrings(server: McpServer): string[] {
  if (server.url !== undefined) return [server.url, ...Object.values(server.headers ?? {})];
  return [server.command, ...(server.args ?? []), ...Object.values(server.env ?? {})];
}

/** The `${NAME}` placeholders of a server's entry, apart from those `known` to the host. */
export function unknownPlaceholders(server: McpServer, known: readonly string[]): string[] {
  const found = serverStrings(server).flatMap((text) => text.match(/\$\{[^}]*\}/g) ?? []);
  return [...new Set(found)].filter((placeholder) => !known.includes(placeholder.slice(2, -1)));
}

export function mapValues(
  values: Readonly<Record<string, string>> | undefined,
  map: (text: string) => string,
): JsonObject | undefined {
  return values && Object.fromEntries(Object.entries(values).map(([key, value]) => [key, map(value)]));
}

/** The entries for a box's file of MCP servers: `own` if the plugin has a server, then other people's. Nothing if there are none. */
export function allServers(packing: Packing, own: JsonObject): JsonObject | undefined {
  const servers = { ...(packing.hasServer && { [packing.plugin.server.name]: own }), ...packing.servers };
  return Object.keys(servers).length ? servers : undefined;
}

/** The `settings` emitter for a host that stores none, where the runtime's own two sources remain. */
export function settingsFromEnvironment(subject: SupportSubject, packing: Packing): void {
  packing.report(subject, emulated("users set environment variables, or settings.json in the data folder"));
}
