// Where a release puts things, from the root of the marketplace's repository.

export const RELEASES = "releases";
export const RECORDS = `${RELEASES}/records`;
export const ATTRIBUTES = `${RELEASES}/.gitattributes`;
/** Beside the source's config, and outside git. */
export const ASSETS = "release-assets";
/** Starts a line in the message of each commit that a release makes. */
export const TAG_TRAILER = "Release-Tag: ";

export function boxFolder(box: string, plugin: string): string {
  return `${RELEASES}/${box}/${plugin}`;
}

/** For a box whose hosts install only from a repository's root. */
export function boxBranch(box: string, plugin: string): string {
  return `${box}/${plugin}`;
}

export function recordPath(plugin: string): string {
  return `${RECORDS}/${plugin}.json`;
}

/** The plugin whose record this is, if it is one. */
export function pluginOfRecord(path: string): string | undefined {
  return path.startsWith(`${RECORDS}/`) ? /^([^/]+)\.json$/.exec(path.slice(RECORDS.length + 1))?.[1] : undefined;
}

export function tagName(plugin: string, version: string): string {
  return `${plugin}--v${version}`;
}
