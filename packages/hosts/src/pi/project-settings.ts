import type { ProjectSettings } from "@hostpack/host-kit";

/** A package is its source, or an object that has filters beside its source. */
function readPackage(item: unknown): { url?: string; ref?: string } {
  const source = String(Object(item).source ?? item).replace(/^git:(?!\/\/)/, "");
  // An @ before the path belongs to the user's name.
  const [, url = "", ref] = /^((?:\w+:\/\/)?[^/]+\/[^@]+)(?:@(.+))?$/.exec(source) ?? [];
  return { url: url.includes(":") ? url : `https://${url}`, ref };
}

/** Pi 1.10.0. */
export const projectSettings: ProjectSettings = {
  files: [".pi/settings.json"],
  rejects: ["comments or trailing commas"],
  entries: ({ source, branch, isSource, isBranch }) => [
    {
      section: "packages",
      place: (item) => isBranch(readPackage(item).ref),
      value: `git:${source}@${branch}`,
      accepts: (found) => isSource(readPackage(found).url),
      clashesWith: (item) => isSource(readPackage(item).url),
    },
  ],
  steps: ["Start pi in the repository, and trust the project. Without a terminal, pass --approve."],
};
