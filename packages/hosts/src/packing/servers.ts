import { type JsonObject, type McpServer, NATIVE, type Plugin } from "@hostpack/core";
import { notePluginFiles } from "./hooks";
import type { Packing, Subject } from "./packing";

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

/** Other people's servers, translated. `translate` returns nothing for one that the box cannot hold. */
export function otherServers(
  packing: Packing,
  translate: (server: OtherServer, subject: Subject) => JsonObject | undefined,
): JsonObject {
  const { mcpServers, configFile } = packing.plugin;
  const entries = Object.entries(mcpServers).flatMap(([name, server]) => {
    const subject: Subject = { kind: "server", name, file: configFile };
    const entry = translate(server, subject);
    if (!entry) return [];
    packing.reportToReaders(subject, NATIVE);
    if (server.url === undefined) {
      for (const word of [server.command, ...(server.args ?? [])]) notePluginFiles(packing, `"${word}"`, configFile);
    }
    return [[name, entry]];
  });
  return Object.fromEntries(entries);
}

export function settingsSubject({ name, configFile }: Plugin): Subject {
  return { kind: "settings", name, file: configFile };
}
