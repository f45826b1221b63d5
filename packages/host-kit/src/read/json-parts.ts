import type { JsonObject } from "@hostpack/core";
import { readLaunchLine } from "../launch/lines";
import type { FoundHook, FoundJson, FoundProcess, FoundServer } from "./model";
import type { FileTree } from "./tree";
import { asText, asTexts, child, holdsObject, insidePath, items, members } from "./values";

/** What a manifest key stands for: each path's file, and each inline value. A file named twice counts once. */
export function openSources(tree: FileTree, declared: readonly FoundJson[], defaults: readonly string[]): FoundJson[] {
  const paths = new Set([...defaults, ...declaredPaths(declared)]);
  return [...[...paths].flatMap((path) => tree.json(path) ?? []), ...declared.filter(holdsObject)];
}

/** The paths among a manifest key's values that stay inside the plugin. */
export function declaredPaths(declared: readonly FoundJson[]): string[] {
  return declared.flatMap(({ value }) => (typeof value === "string" ? (insidePath(value) ?? []) : []));
}

/** The handlers in a map of events, whether in matcher groups or flat. */
export function findHooks(events: FoundJson | undefined): FoundHook[] {
  return members(events).flatMap(([event, groups]) =>
    (Array.isArray(groups.value) ? items(groups) : []).filter(holdsObject).flatMap((group) => {
      const matcher = asText(group.value.matcher);
      const nested = child(group, "hooks");
      return (nested ? items(nested) : [group]).filter(holdsObject).map((handler): FoundHook => {
        const { type, command, bash, exec, args } = handler.value;
        const program = asText(command ?? bash ?? exec);
        const launched = Array.isArray(args) ? undefined : readLaunchLine(program ?? "");
        return {
          ...handler,
          event,
          type: asText(type) ?? "command",
          ...(matcher !== undefined && { matcher }),
          ...(program !== undefined && { command: program }),
          ...(launched && { command: `node "${launched.file}"`, launcher: launched.scripts }),
          ...(Array.isArray(args) && { args: asTexts(args) }),
        };
      });
    }),
  );
}

/** The servers of an MCP file, with or without the `mcpServers` wrapper. A later one of the same name wins. */
export function findServers(sources: readonly FoundJson[]): FoundServer[] {
  const servers = sources.flatMap((source) => findProcesses(child(source, "mcpServers") ?? source));
  return [...new Map(servers.map((server) => [server.name, server])).values()].map((server) => {
    const url = asText(server.value.url);
    return { ...server, ...(url !== undefined && { url }) };
  });
}

/** The entries of a map from names to programs. */
export function findProcesses(map: FoundJson | undefined): FoundProcess[] {
  return members(map).flatMap(([name, entry]) => (holdsObject(entry) ? [toProcess(name, entry)] : []));
}

export function toProcess(name: string, entry: FoundJson<JsonObject>): FoundProcess {
  const command = asText(entry.value.command);
  return { ...entry, name, args: asTexts(entry.value.args), ...(command !== undefined && { command }) };
}
