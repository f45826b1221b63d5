import type { JsonObject } from "@hostpack/core";
import type { InstallTarget } from "./facts";
import { idOf } from "./installer";

/** One released plugin. `source` is a whole git URL. */
export interface TeamTarget extends InstallTarget {
  /** Whether a URL names the same repository as `source`, by any protocol. */
  isSource(url: unknown): boolean;
  /** Whether a ref is the box's own branch, or a tag `<branch>--v<version>` that pins it. */
  isBranch(ref: string | undefined): boolean;
}

/** One entry of a table or list at the top of a settings file. */
export interface SettingsEntry {
  section: string;
  /** Its key in a table. In a list, a test for the item that is this plugin. */
  place: string | ((item: unknown) => boolean);
  value: JsonObject | string | boolean;
  /** Whether what is in its place does the job too, as an entry that somebody has pinned does. */
  accepts(found: unknown): boolean;
  /** Whether another item of the list rules this one out. */
  clashesWith?(item: unknown): boolean;
  /** For an entry that plugins share: whether those that remain in the settings need it. */
  isNeeded?(settings: JsonObject): boolean;
}

/** How a repository gives a plugin to everyone who opens it in the host. */
export interface ProjectSettings {
  /** From the repository's root. The first that exists is edited, or else the first is made. `.toml` is TOML, and the rest JSON. */
  files: readonly [string, ...string[]];
  /** What the host does not read, although people save it. */
  rejects?: readonly ("comments or trailing commas" | "a byte-order mark")[];
  /** The plugin's own entry comes last. */
  entries(target: TeamTarget): SettingsEntry[];
  /** What each person must still do, as sentences. Approving hooks is added from `approveHooksWith`. */
  steps: readonly string[];
  /** The arguments of the host's commands that each person then runs in the repository. */
  commands?(target: TeamTarget): string[][];
}

/** Whether a table whose keys are `plugin@marketplace` has a plugin of the marketplace. */
export function listsPluginOf(table: unknown, marketplace: string): boolean {
  return Object.keys(Object(table)).some((id) => id.endsWith(`@${marketplace}`));
}

/** The entries in the format of Claude Code's settings, which other hosts have adopted. */
export function claudeStyleEntries({ source, marketplace, plugin, isSource }: TeamTarget): SettingsEntry[] {
  return [
    {
      section: "extraKnownMarketplaces",
      place: marketplace,
      value: { source: { source: "git", url: source } },
      accepts(found) {
        const { url, repo } = Object(Object(found).source);
        return isSource(repo ? `https://github.com/${repo}` : url);
      },
      isNeeded: ({ enabledPlugins }) => listsPluginOf(enabledPlugins, marketplace),
    },
    { section: "enabledPlugins", place: idOf({ name: plugin, marketplace }), value: true, accepts: Boolean },
  ];
}
