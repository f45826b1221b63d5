import type { BoxName, Diagnostic, HostName } from "@hostpack/core";
import type { LayoutImporter, PluginFiles } from "@hostpack/host-kit/read";
import { BUILT_IN_HOSTS, DEFAULT_HOSTS } from "../hosts";
import { Readers } from "../open/readers";

// `import` has no config to read. The project that it writes has the default boxes. It gets another built-in host's
// box too when the original has that layout and none of theirs.

export const readers: Readers = await Readers.load(DEFAULT_HOSTS);
const allReaders = await Readers.load(BUILT_IN_HOSTS);

export function importerOf(box: BoxName): LayoutImporter {
  return allReaders.ownerOf(box)?.reader.importer as LayoutImporter;
}

export function ownerOf(box: BoxName): HostName {
  return BUILT_IN_HOSTS.box(box).readers[0].name;
}

export function manifestOf(box: BoxName): string {
  return BUILT_IN_HOSTS.box(box).manifestPath;
}

export const LAYOUTS: readonly BoxName[] = DEFAULT_HOSTS.boxNames;
export const IMPORTERS: readonly LayoutImporter[] = LAYOUTS.map(importerOf);

/** The layout beyond the default ones that these files are written for, with the files in that layout. */
export function addedLayout(given: PluginFiles, diagnostics: Diagnostic[]): [BoxName, PluginFiles] | undefined {
  const boxes = BUILT_IN_HOSTS.boxNames.filter((box) => !LAYOUTS.includes(box) && importerOf(box));
  const named = boxes.find((box) => !importerOf(box).adopt && given.files.some(({ path }) => path === manifestOf(box)));
  if (named) return [named, given];
  for (const box of boxes) {
    const files = importerOf(box).adopt?.(given, diagnostics);
    if (files) return [box, files];
  }
  return undefined;
}

/** The layout that needs no manifest, in which bare skills and parts are read. */
export const LENIENT_LAYOUT = readers.all.find(({ reader }) => reader.partPlaces)?.box as BoxName;

/** Hosts accept one another's variables for the plugin's root and data folder, so every layout's are respelt. */
export function withNeutralVariables(text: string): string {
  return IMPORTERS.reduce((respelt, importer) => importer.withNeutralVariables?.(respelt) ?? respelt, text);
}
