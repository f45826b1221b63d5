import type { JsonObject, Plugin } from "@hostpack/core";
import type { Packing } from "./packing";

/** The fields that all three manifests spell alike. */
export function commonManifest(plugin: Plugin): JsonObject {
  const { name, version, description, author, homepage, repository, license, keywords } = plugin;
  return { name, version, description, author: author && { ...author }, homepage, repository, license, keywords };
}

/** Puts the plugin's icon into `folder`, and returns the path that a manifest gives it. */
export function addIcon(packing: Packing, folder: string): string | undefined {
  const { icon } = packing.plugin;
  if (!icon) return undefined;
  const path = `${folder}/${icon.path}`;
  packing.files.push({ ...icon, path });
  return `./${path}`;
}
