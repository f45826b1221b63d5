import type { ProjectSettings } from "@hostpack/host-kit";

/** An entry is its source, or a list that has options after its source. */
function readEntry(item: unknown): { url?: string; ref?: string } {
  const [, url, ref] = /^git\+([^#]+)#(.+)$/.exec(String([item].flat()[0])) ?? [];
  return { url, ref };
}

/** OpenCode 1.19.5 and 2.2.5, which both read the key `plugin`. */
export const projectSettings: ProjectSettings = {
  files: ["opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"],
  entries: ({ source, branch, isSource, isBranch }) => [
    {
      section: "plugin",
      place: (item) => isBranch(readEntry(item).ref),
      value: `git+${source}#${branch}`,
      accepts: (found) => isSource(readEntry(found).url),
    },
  ],
  steps: ["Start opencode in the repository."],
};
