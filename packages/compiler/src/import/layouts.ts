import type { BoxName, Diagnostic, HostName } from "@hostpack/core";
import type { HostReader, LayoutImporter, PluginFiles } from "@hostpack/host-kit/read";
import { BUILT_IN_HOSTS, DEFAULT_HOSTS } from "../hosts";
import { Readers } from "../open/readers";

// `import` has no config to read. The project that it writes suits the default boxes and those that were asked for. It
// gets another built-in host's box too when the original has that layout and none of the default ones.

export const readers: Readers = await Readers.load(DEFAULT_HOSTS);
export const allReaders: Readers = await Readers.load(BUILT_IN_HOSTS);

/** For a box that a project can get, and that is not read as an original. Only what concerns a new box is ever asked. */
function targetOnly(box: BoxName, { read }: HostReader): LayoutImporter {
  return {
    read: (files) => [read(files) ?? []].flat(),
    ownPaths: /^$/,
    partPath: (kind, name) => `${kind}s/${name}`,
    fit: () => ({}),
    manifest: () => ({ options: {}, rest: {} }),
    hooksFile: () => ({ path: manifestOf(box) }),
    typesHook: () => false,
    serversFile: { path: manifestOf(box) },
    server: () => undefined,
    serverFault: () => undefined,
  };
}

export function importerOf(box: BoxName): LayoutImporter {
  const reader = allReaders.ownerOf(box)?.reader as HostReader;
  return reader.importer ?? targetOnly(box, reader);
}

/** Whether a box has this path for itself, so that a file of the original cannot be there. */
export function isGeneratedIn(box: BoxName, path: string): boolean {
  return !!allReaders.ownerOf(box)?.reader.generatedPaths?.test(path);
}

export function ownerOf(box: BoxName): HostName {
  return BUILT_IN_HOSTS.box(box).readers[0].name;
}

export function manifestOf(box: BoxName): string {
  return BUILT_IN_HOSTS.box(box).manifestPath;
}

export const LAYOUTS: readonly BoxName[] = DEFAULT_HOSTS.boxNames;
export const IMPORTERS: readonly LayoutImporter[] = LAYOUTS.map(importerOf);
/** Every layout that an original shows by its manifest, the default ones first. */
export const READ_LAYOUTS: readonly BoxName[] = BUILT_IN_HOSTS.boxNames.filter(
  (box) => allReaders.ownerOf(box)?.reader.importer && !importerOf(box).adopt,
);

/** The layouts beyond the default ones that these files have a manifest for, and that can be imported. */
export function addedLayouts({ files }: PluginFiles): BoxName[] {
  return READ_LAYOUTS.filter((box) => !LAYOUTS.includes(box) && files.some(({ path }) => path === manifestOf(box)));
}

/** The layout beyond the default ones that these files are written for, with the files in that layout. */
export function addedLayout(given: PluginFiles, diagnostics: Diagnostic[]): [BoxName, PluginFiles] | undefined {
  const [named] = addedLayouts(given);
  if (named) return [named, given];
  for (const box of BUILT_IN_HOSTS.boxNames) {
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
