import type { BoxName, HostName } from "@hostpack/core";
import type { LayoutImporter } from "@hostpack/host-kit/read";
import { DEFAULT_HOSTS } from "../hosts";
import { Readers } from "../open/readers";

// `import` has no config to read. The project that it writes names no boxes, so it has the default ones.

export const readers: Readers = await Readers.load(DEFAULT_HOSTS);

export function importerOf(box: BoxName): LayoutImporter {
  return readers.ownerOf(box)?.reader.importer as LayoutImporter;
}

export function ownerOf(box: BoxName): HostName {
  return DEFAULT_HOSTS.box(box).readers[0].name;
}

export function manifestOf(box: BoxName): string {
  return DEFAULT_HOSTS.box(box).manifestPath;
}

export const LAYOUTS: readonly BoxName[] = DEFAULT_HOSTS.boxNames;
export const IMPORTERS: readonly LayoutImporter[] = LAYOUTS.map(importerOf);

/** The layout that needs no manifest, in which bare skills and parts are read. */
export const LENIENT_LAYOUT = readers.all.find(({ reader }) => reader.partPlaces)?.box as BoxName;

/** Hosts accept one another's variables for the plugin's root and data folder, so every layout's are respelt. */
export function withNeutralVariables(text: string): string {
  return IMPORTERS.reduce((respelt, importer) => importer.withNeutralVariables?.(respelt) ?? respelt, text);
}
