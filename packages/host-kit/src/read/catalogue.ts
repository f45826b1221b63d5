import type { HostName } from "@hostpack/core";
import type { Catalogue, CatalogueEntry, FoundJson } from "./model";
import { asObject, asText, child, holdsObject, insidePath, items } from "./values";

/** The entries of a marketplace file, in any host's spelling. */
export function toCatalogue(found: FoundJson, hosts: HostName[]): Catalogue {
  const value = asObject(found.value) ?? {};
  const pluginRoot = asText(asObject(value.metadata)?.pluginRoot);
  const listed = Array.isArray(value.plugins) ? items(child(found, "plugins")) : [];
  const entries = listed.filter(holdsObject).map((entry): CatalogueEntry => {
    const described = asObject(entry.value.source);
    const source = asText(described?.source === "local" ? described.path : entry.value.source);
    const name = asText(entry.value.name) ?? "";
    if (source === undefined || /^[a-z+]+:\/\/|^git@/.test(source)) return { ...entry, name };
    const folder = insidePath(pluginRoot && !/^[./]/.test(source) ? `${pluginRoot}/${source}` : source);
    return { ...entry, name, source, ...(folder !== undefined && { folder }) };
  });
  return { ...found, value, hosts, entries };
}
